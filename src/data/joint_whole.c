/* The view of several networks side by side. */
#include <string.h>

#include "base/index.h"
#include "data/joint.h"

/* A part's own copies, which get their shares of the stacked node tables. */
typedef struct {
    tw_data data;
    tw_network network;
} copy;

static const tw_table **table_of(copy *own, int mode)
{
    return mode == 0 ? &own->data.nodes : &own->network.second_mode;
}

static bool is_blank(const tw_column *column, size_t rows)
{
    size_t row = 0;
    while (row < rows && tw_cell_is_missing(column, row)) {
        row++;
    }
    return row == rows;
}

/* Ids come first, whatever they are called. */
static tw_status number_column(tw_index *names, const tw_table *table, size_t c, size_t *number)
{
    const char *name = table->columns[c].name;
    return tw_index_add(names, name, c == 0 ? 0 : strlen(name) + 1, number);
}

/* Each attribute gets the type that can hold it in all the parts. */
static tw_status add_headings(tw_index *names, copy *copies, size_t count, int mode, tw_table *whole)
{
    struct {
        tw_heading heading;
        bool typed;
    } *found = NULL;
    size_t capacity = 0;
    TW_CHECK(TW_RESERVE(names->arena, found, capacity, 1));
    for (size_t p = 0; p < count; p++) {
        const tw_table *table = *table_of(&copies[p], mode);
        for (size_t c = 0, k = 0; c < table->count; c++) {
            const tw_column *column = &table->columns[c];
            TW_CHECK(number_column(names, table, c, &k));
            TW_CHECK(TW_RESERVE(names->arena, found, capacity, k + 1));
            const tw_type before = found[k].typed ? found[k].heading.type : column->type;
            found[k].heading.name = column->name;
            if (!is_blank(column, table->rows)) {
                const bool text = before == TW_TEXT || column->type == TW_TEXT;
                found[k].heading.type = before == column->type ? before : text ? TW_TEXT : TW_REAL;
                found[k].typed = true;
            }
        }
    }
    for (size_t k = 0; k < names->count; k++) {
        TW_CHECK(tw_table_add_headings(whole, &found[k].heading, 1));
    }
    return TW_OK;
}

static tw_status copy_cells(tw_arena *arena, const tw_column *from, size_t rows, const tw_column *to)
{
    if (to->type != TW_TEXT) {
        for (size_t row = 0; from->type != TW_TEXT && row < rows; row++) {
            to->numbers[row] = from->numbers[row];
        }
        return TW_OK;
    }
    tw_levels levels = {0};
    TW_CHECK(from->type != TW_TEXT ? tw_column_levels(arena, from, rows, &levels) : TW_OK);
    for (size_t row = 0; row < rows; row++) {
        to->texts[row] = from->type == TW_TEXT    ? from->texts[row]
                         : levels.codes[row] >= 0 ? levels.labels[levels.codes[row]]
                                                  : NULL;
    }
    return TW_OK;
}

static tw_status stack_tables(tw_arena *arena, copy *copies, size_t count, int mode, size_t rows,
                              const tw_table **out)
{
    tw_index names = {.arena = arena};
    tw_table *whole = NULL;
    TW_CHECK(tw_table_new(arena, "nodes", rows, &whole));
    TW_CHECK(add_headings(&names, copies, count, mode, whole));
    for (size_t p = 0, start = 0; p < count; p++) {
        const tw_table *table = *table_of(&copies[p], mode);
        tw_table *share = NULL;
        TW_CHECK(tw_table_new(arena, table->name, table->rows, &share));
        for (size_t c = 0, k = 0; c < table->count; c++) {
            TW_CHECK(number_column(&names, table, c, &k));
            const tw_column *all = &whole->columns[k];
            const bool text = all->type == TW_TEXT;
            const tw_column own = {table->columns[c].name, all->type, text ? NULL : all->numbers + start,
                                   text ? all->texts + start : NULL};
            TW_CHECK(copy_cells(arena, &table->columns[c], table->rows, &own));
            TW_CHECK(tw_table_share_column(share, own));
        }
        *table_of(&copies[p], mode) = share;
        start += table->rows;
    }
    *out = whole;
    return TW_OK;
}

static tw_status place_parts(tw_joint *joint, tw_frame *out, tw_error *err)
{
    const tw_frame model = joint->parts[0].view.frame;
    int64_t nodes = 0;
    for (int mode = 0; mode <= (model.first_mode > 0); mode++) {
        *out = (tw_frame){.first_mode = (tw_node)nodes, .directed = model.directed};
        for (tw_joint_part *part = joint->parts; part < joint->parts + joint->count; part++) {
            const tw_frame frame = part->view.frame;
            if (frame.directed != model.directed || (frame.first_mode > 0) != (model.first_mode > 0)) {
                tw_error_set(err, "Its network is not of the same kind as the first group's. All must be "
                                  "directed, undirected or two-mode.");
                return tw_blame_part(part, TW_BAD_INPUT, err);
            }
            part->starts[mode] = (tw_node)nodes;
            nodes += mode == 0 && frame.first_mode > 0 ? frame.first_mode : frame.size - frame.first_mode;
            if (nodes > TW_MOST_NODES) {
                return tw_fail(err, TW_BAD_INPUT, "The networks together have more than %d nodes.",
                               TW_MOST_NODES);
            }
        }
    }
    out->size = (tw_node)nodes;
    return TW_OK;
}

tw_status tw_joint_assemble(tw_arena *arena, tw_joint *joint, tw_view *out, tw_error *err)
{
    const tw_view *first = &joint->parts[0].view;
    copy *copies = NULL;
    TW_CHECK(TW_NEW(arena, copies, joint->count + 1));
    copy *whole = &copies[joint->count];
    tw_view view = {.data = &whole->data, .network = &whole->network, .wave = first->wave, .joint = joint};
    size_t capacity[2] = {0};
    TW_CHECK(place_parts(joint, &view.frame, err));
    for (size_t p = 0; p < joint->count; p++) {
        tw_joint_part *part = &joint->parts[p];
        copies[p] = (copy){*part->view.data, *part->view.network};
        part->view.data = &copies[p].data;
        part->view.network = &copies[p].network;
        part->view.part = part;
        part->joint = joint;
        part->number = p;
        joint->most_nodes =
            part->view.frame.size > joint->most_nodes ? part->view.frame.size : joint->most_nodes;
        TW_CHECK(tw_part_append(arena, part, part->view.ties, &view.ties, &capacity[0]));
        TW_CHECK(tw_part_append(arena, part, part->view.missing, &view.missing, &capacity[1]));
    }
    whole->data = (tw_data){.title = joint->source->title, .credit = joint->source->credit};
    whole->network = (tw_network){.name = first->network->name, .frame = view.frame};
    const tw_node senders = view.frame.first_mode > 0 ? view.frame.first_mode : view.frame.size;
    for (int mode = 0; mode <= (view.frame.first_mode > 0); mode++) {
        const size_t rows = (size_t)(mode == 0 ? senders : view.frame.size - senders);
        TW_CHECK(stack_tables(arena, copies, joint->count, mode, rows, table_of(whole, mode)));
    }
    *out = view;
    return TW_OK;
}
