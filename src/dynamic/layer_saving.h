/* A layer between two steps, as tables. One that is unpacked takes the same steps as the one that was packed,
 * so the tables have the order of every list, and the random numbers that were drawn ahead. */
#ifndef TW_DYNAMIC_LAYER_SAVING_H
#define TW_DYNAMIC_LAYER_SAVING_H

#include "dynamic/layer.h"
#include "table/packing.h"

/* `slots` is how many the caller has given out. */
tw_status tw_layer_pack(const tw_layer *layer, size_t slots, tw_packer to);

/* The people of a layer that is unpacked. The caller keeps their attributes. */
typedef struct {
    size_t slots, people;
    /* Someone's attributes in one row, as for tw_layer_arrive; NULL if the slot is empty. */
    const tw_table *(*show)(void *context, tw_node slot);
    void *context;
} tw_layer_people;

/* As tw_layer_new. With `goes_on` it draws the random numbers that the packed layer would have, not those of
 * `rng`. Free it, from NULL, whether or not this succeeds. */
tw_status tw_layer_unpack(const tw_dynamic *model, const tw_unpacker *from, tw_layer_people people,
                          bool goes_on, tw_rng rng, tw_run *run, tw_layer **out);

#endif
