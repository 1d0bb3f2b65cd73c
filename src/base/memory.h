/* Counts what all arenas hold. Linux grants more memory than it has, and kills the process that then uses it;
 * so a request that cannot fit is refused here. */
#ifndef TW_BASE_MEMORY_H
#define TW_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Any thread may call these. Bytes that were refused are not counted. */
bool tw_memory_take(size_t bytes);
void tw_memory_give_back(size_t bytes);
size_t tw_memory_held(void);

/* A test such as "is this a formula of that kind?" has no status to give, and answers no when memory runs
 * out. So arenas note each failure, and a call asks before it trusts its result. Asking clears the thread's
 * note. */
void tw_memory_note_failure(void);
bool tw_memory_has_failed(void);

/* The most that could be held, `held` included: by free memory and swap, and by the limits of the process's
 * control groups, as containers and Slurm set. `root` is put before /proc and /sys. Infinite if unknown. */
double tw_memory_room(const char *root, double held);

/* Asks for huge pages under a new array that will be read at random, where nearly every jump would otherwise
 * miss the page table's cache; or that will be filled at once, which then takes far fewer page faults. */
void tw_memory_will_jump(void *array, size_t bytes);

#endif
