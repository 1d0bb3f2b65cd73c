#include "data/joint.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "data/groups.h"

tw_status tw_groups_view(tw_arena *arena, const tw_data *data, const char *network, int64_t wave,
                         tw_view *out, tw_error *err)
{
    if (data->group_count == 0) {
        return tw_data_view(data, network, wave, out, err);
    }
    tw_joint *joint = NULL;
    TW_CHECK(TW_NEW(arena, joint, 1));
    *joint = (tw_joint){.source = data, .count = data->group_count};
    TW_CHECK(TW_NEW(arena, joint->parts, joint->count));
    for (size_t g = 0; g < joint->count; g++) {
        tw_joint_part *part = &joint->parts[g];
        part->group = g;
        TW_CHECK(tw_printf(arena, &part->label, "Group '%s'", data->group_names[g]));
        TW_CHECK(tw_blame_part(part, tw_data_view(data->groups[g], network, wave, &part->view, err), err));
        network = part->view.network->name;
    }
    return tw_joint_assemble(arena, joint, out, err);
}

const tw_joint_part *tw_joint_part_of(const tw_joint *joint, tw_node node)
{
    const tw_joint_part *part = joint->parts;
    for (size_t count = joint->count; count > 1; count -= count / 2) {
        part += part[count / 2].starts[0] <= node ? count / 2 : 0;
    }
    return part;
}

static size_t count_before(tw_ties ties, tw_node from)
{
    size_t low = 0;
    for (size_t high = ties.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ties.items[middle].from < from) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

tw_status tw_part_slice(tw_arena *arena, const tw_joint_part *part, tw_ties whole, tw_ties *out)
{
    const tw_frame frame = part->view.frame;
    const tw_node senders = frame.first_mode > 0 ? frame.first_mode : frame.size;
    const size_t first = count_before(whole, part->starts[0]);
    tw_ties own = {.count = count_before(whole, part->starts[0] + senders) - first};
    TW_CHECK(TW_NEW(arena, own.items, own.count));
    for (size_t t = 0; t < own.count; t++) {
        own.items[t] = tw_part_own_tie(part, whole.items[first + t]);
    }
    *out = own;
    return TW_OK;
}

tw_status tw_part_view(tw_arena *arena, const tw_joint_part *part, const tw_view *whole, tw_view *out)
{
    *out = part->view;
    TW_CHECK(tw_part_slice(arena, part, whole->ties, &out->ties));
    return tw_part_slice(arena, part, whole->missing, &out->missing);
}

tw_status tw_part_append(tw_arena *arena, const tw_joint_part *part, tw_ties own, tw_ties *whole,
                         size_t *capacity)
{
    TW_CHECK(TW_RESERVE(arena, whole->items, *capacity, whole->count + own.count + 1));
    for (size_t t = 0; t < own.count; t++) {
        whole->items[whole->count++] = tw_part_tie(part, own.items[t]);
    }
    return TW_OK;
}

/* As in tergm, the first wave is at time 0. NaN for a name that is not one of these. */
static double built_in(const tw_joint_part *part, const char *name)
{
    if (strcmp(name, "n") == 0) {
        return part->view.frame.size;
    }
    if (strcmp(name, ".NetworkID") == 0) {
        return (double)part->number + 1;
    }
    if (part->joint->over_time && (strcmp(name, ".Time") == 0 || strcmp(name, ".TimeID") == 0)) {
        return (double)part->view.wave + 1;
    }
    return part->joint->over_time && strcmp(name, ".TimeDelta") == 0 ? 1 : NAN;
}

static bool same_cells(const tw_column *column, size_t a, size_t b)
{
    return column->type == TW_TEXT ? strcmp(column->texts[a], column->texts[b]) == 0
                                   : column->numbers[a] == column->numbers[b];
}

static tw_status read_constant(tw_arena *arena, const tw_joint_part *part, tw_column *out, tw_error *err)
{
    tw_column own = {0};
    TW_CHECK(tw_view_attribute(arena, &part->view, out->name, TW_FIRST_MODE, false, &own, err));
    for (size_t row = 1; row < part->view.data->nodes->rows; row++) {
        if (!same_cells(&own, 0, row)) {
            return tw_fail(err, TW_BAD_INPUT,
                           "'%s' differs between nodes, so it does not describe the whole network. Use it in "
                           "a term such as nodecov, or add a column that has one value for each group.",
                           out->name);
        }
    }
    out->type = own.type;
    if (own.type == TW_TEXT) {
        out->texts[part->number] = own.texts[0];
    } else {
        out->numbers[part->number] = own.numbers[0];
    }
    return TW_OK;
}

tw_status tw_joint_variable(tw_arena *arena, const tw_joint *joint, const char *name, tw_column *out,
                            tw_error *err)
{
    const bool named = strcmp(name, ".NetworkName") == 0 && joint->source->group_count > 0;
    *out = (tw_column){.name = name, .type = named ? TW_TEXT : TW_INTEGER};
    TW_CHECK(TW_NEW(arena, out->numbers, joint->count));
    TW_CHECK(TW_NEW(arena, out->texts, joint->count));
    for (const tw_joint_part *part = joint->parts; part < joint->parts + joint->count; part++) {
        out->numbers[part->number] = built_in(part, name);
        if (named) {
            out->texts[part->number] = joint->source->group_names[part->group];
        } else if (isnan(out->numbers[part->number])) {
            TW_CHECK(tw_blame_part(part, read_constant(arena, part, out, err), err));
        }
    }
    return TW_OK;
}

tw_status tw_blame_part(const tw_joint_part *part, tw_status status, tw_error *err)
{
    if (part->label != NULL && (status == TW_BAD_INPUT || status == TW_NO_ESTIMATE)) {
        tw_error_prepend(err, "%s: ", part->label);
    }
    return status;
}
