#include <criterion/criterion.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/memory.h"

Test(arena, an_array_keeps_its_items_as_it_grows_from_the_heap_to_pages_of_its_own)
{
    enum { LONGEST = 1 << 22 };
    for (int advised = 0; advised < 2; advised++) {
        tw_arena arena = {0};
        uint32_t *items = NULL;
        size_t capacity = 0;
        size_t wrong = 0;
        const size_t held = tw_memory_held();
        for (uint32_t k = 0; k < LONGEST; k++) {
            if (k == capacity) {
                char *newer = NULL;
                cr_assert_eq(TW_NEW(&arena, newer, 1), TW_OK);
                cr_assert_eq(TW_RESERVE(&arena, items, capacity, k + 1), TW_OK);
                tw_memory_will_jump(items, advised ? capacity * sizeof *items : 0);
            }
            wrong += items[k] != 0;
            items[k] = k + 1;
        }
        for (uint32_t k = 0; k < LONGEST; k++) {
            wrong += items[k] != k + 1;
        }
        cr_assert_eq(wrong, 0);
        tw_arena_free(&arena);
        cr_assert_eq(tw_memory_held(), held);
    }
}
