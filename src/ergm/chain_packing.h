/* What a simulator's `pack` and `unpack` do for one chain. */
#ifndef TW_ERGM_CHAIN_PACKING_H
#define TW_ERGM_CHAIN_PACKING_H

#include "base/slice.h"
#include "base/text.h"
#include "ergm/chain.h"

/* Adds a multiple of 8 bytes. */
tw_status tw_chain_pack(const tw_chain *chain, tw_text *out);

/* A new chain, aimed at the coefficients that it had. TW_BAD_INPUT, without a message, if the bytes are not
 * of one. */
tw_status tw_chain_unpack(const tw_plan *plan, const double *coefficients, tw_rng rng, tw_slice *from,
                          tw_chain **out);

#endif
