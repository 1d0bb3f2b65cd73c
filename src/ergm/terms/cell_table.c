#include "ergm/terms/cell_table.h"

#include "ergm/terms/matching.h"

enum { MOST_CELLS = 1000000 };

void tw_cell_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_cell_table *self = term->self;
    tw_gain_at(term, *tw_cell_at(self, self->rows[toggle->i], self->columns[toggle->j]), 1, gain);
}

tw_status tw_cell_table_new(tw_build *build, size_t rows, size_t columns, tw_cell_table *table)
{
    if ((double)rows * (double)columns > MOST_CELLS) {
        return tw_refuse(build, NULL,
                         "%zu by %zu distinct values make more than %d pairs. Group the values first.", rows,
                         columns, MOST_CELLS);
    }
    const size_t count = (rows + 1) * (columns + 1);
    TW_CHECK(TW_NEW(build->arena, table->cells, count));
    memset(table->cells, -1, count * sizeof *table->cells);
    table->stride = (ptrdiff_t)columns + 1;
    table->cells += table->stride + 1;
    return TW_OK;
}
