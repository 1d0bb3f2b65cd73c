#include "io/data_write.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/csv_text.h"
#include "io/digits.h"
#include "io/draft_folder.h"
#include "io/file.h"
#include "io/graph_write.h"
#include "io/result_file.h"
#include "io/yaml_file.h"

enum { LONGEST_FOLDER_NAME = 200 };

typedef struct {
    tw_draft_folder *draft;
    tw_arena *arena;
    const char *within; /* a group's folder and a slash, or empty */
    const tw_data *data;
    tw_format format;
    tw_text file, manifest;
    tw_error *err;
} writer;

static tw_status save_text(writer *w, const char *name, tw_text *text)
{
    TW_CHECK(tw_printf(w->arena, &name, "%s%s", w->within, name));
    return tw_draft_add_file(w->draft, name, text, w->err);
}

/* Saves w->file, and ends a line of the manifest with its name. */
static tw_status save(writer *w, const char *before, const char *name)
{
    tw_text_printf(&w->manifest, "%s%s\n", before, name);
    return save_text(w, name, &w->file);
}

/* "network07.csv"; with several things of the kind, "network2.07.csv". */
typedef struct {
    char text[80];
} file_name;

static file_name name_file(const char *stem, size_t thing, size_t things, size_t time, size_t times,
                           tw_format format)
{
    file_name name;
    const int digits = snprintf(NULL, 0, "%zu", times);
    (void)snprintf(name.text, sizeof name.text, "%.12s%.0zu%s%0*zu%s", stem, things > 1 ? thing + 1 : 0,
                   things > 1 ? "." : "", digits < 20 ? digits : 20, time + 1, tw_network_extension(format));
    return name;
}

static void add_number(tw_text *out, double value, const char *after)
{
    tw_digits digits;
    const size_t length = tw_write_digits(value, &digits);
    tw_text_add_bytes(out, digits.text, length);
    tw_text_add(out, after);
}

static void add_ends(tw_text *out, const tw_view *view, tw_tie tie, const char *after)
{
    tw_csv_add_text(out, tw_view_id(view, tie.from));
    tw_text_add(out, ",");
    tw_csv_add_text(out, tw_view_id(view, tie.to));
    tw_text_add(out, after);
}

static void add_edges(tw_text *out, const tw_view *view)
{
    const bool values = view->missing.count > 0;
    tw_text_add(out, values ? "from,to,value\n" : "from,to\n");
    for (size_t k = 0; k < view->ties.count; k++) {
        add_ends(out, view, view->ties.items[k], values ? ",1\n" : "\n");
    }
    for (size_t k = 0; k < view->missing.count; k++) {
        add_ends(out, view, view->missing.items[k], ",NA\n");
    }
}

static void add_spells(tw_text *out, const tw_view *view)
{
    tw_text_add(out, "from,to,onset,terminus\n");
    for (size_t k = 0; k < view->network->spell_count; k++) {
        const tw_spell *spell = &view->network->spells[k];
        add_ends(out, view, spell->tie, ",");
        add_number(out, spell->onset, ",");
        add_number(out, spell->terminus, "\n");
    }
}

static bool lists(tw_ties ties, tw_tie tie)
{
    return ties.count > 0 && bsearch(&tie, ties.items, ties.count, sizeof tie, tw_tie_compare) != NULL;
}

static void add_siena_matrix(tw_text *out, const tw_wave *wave, tw_frame frame)
{
    const tw_node rows = frame.first_mode > 0 ? frame.first_mode : frame.size;
    for (tw_node i = 0; i < rows; i++) {
        for (tw_node j = frame.first_mode; j < frame.size; j++) {
            const tw_tie tie = frame.directed || i < j ? (tw_tie){i, j} : (tw_tie){j, i};
            tw_text_add(out, lists(wave->structural, tie) ? "1" : "");
            tw_text_add(out, lists(wave->missing, tie) ? "NA" : lists(wave->present, tie) ? "1" : "0");
            tw_text_add(out, j + 1 < frame.size ? "," : "\n");
        }
    }
}

/* The table's columns after those skipped, between two others. Either of those may be NULL. */
static tw_status add_table(writer *w, const tw_column *first, const tw_table *table, size_t skipped,
                           const tw_column *last)
{
    tw_table *joined = NULL;
    TW_CHECK(tw_table_new(w->arena, table->name, table->rows, &joined));
    TW_CHECK(first != NULL ? tw_table_share_column(joined, *first) : TW_OK);
    for (size_t c = skipped; c < table->count; c++) {
        TW_CHECK(tw_table_share_column(joined, table->columns[c]));
    }
    TW_CHECK(last != NULL ? tw_table_share_column(joined, *last) : TW_OK);
    return tw_table_to_csv(joined, &w->file);
}

static tw_status save_network(writer *w, size_t index)
{
    const tw_network *network = &w->data->networks[index];
    const size_t count = w->data->network_count;
    const bool siena = tw_network_has_structural(network);
    const size_t files = network->wave_count > 0 ? network->wave_count : 1;
    tw_yaml_add_text(&w->manifest, index == 0 ? "networks:\n  " : "  ", network->name, ":\n");
    tw_text_printf(&w->manifest, "    directed: %s\n    layout: %s\n",
                   network->frame.directed ? "true" : "false",
                   network->wave_count == 0 ? "spells"
                   : siena                  ? "siena"
                                            : "edges");
    if (network->second_mode != NULL) {
        /* Only the first mode's id column can be named in a manifest, so this one must be called id. */
        tw_column ids = network->second_mode->columns[0];
        ids.name = "id";
        TW_CHECK(add_table(w, &ids, network->second_mode, 1, NULL));
        TW_CHECK(save(w, "    second_mode: ",
                      count > 1 ? name_file("second_mode", 0, 1, index, count, TW_FORMAT_TEXT).text
                                : "second_mode.csv"));
    }
    tw_text_add(&w->manifest, "    files:\n");
    for (size_t wave = 0; wave < files; wave++) {
        const tw_view view = tw_network_view(w->data, network, wave);
        if (w->format != TW_FORMAT_TEXT) {
            TW_CHECK(tw_graph_write(&w->file, w->format, &view, w->err));
        } else if (network->wave_count == 0) {
            add_spells(&w->file, &view);
        } else if (siena) {
            add_siena_matrix(&w->file, &network->waves[wave], network->frame);
        } else {
            add_edges(&w->file, &view);
        }
        TW_CHECK(save(w, "      - ", name_file("network", index, count, wave, files, w->format).text));
    }
    return TW_OK;
}

static tw_status save_dyadic(writer *w, size_t index)
{
    const tw_dyadic *dyadic = &w->data->dyadic[index];
    tw_yaml_add_text(&w->manifest, index == 0 ? "dyadic:\n  " : "  ", dyadic->name, ":\n");
    for (size_t p = 0; p < dyadic->period_count; p++) {
        for (size_t cell = 0; cell < dyadic->rows * dyadic->columns; cell++) {
            add_number(&w->file, dyadic->periods[p][cell], (cell + 1) % dyadic->columns == 0 ? "\n" : ",");
        }
        TW_CHECK(save(
            w, "    - ",
            name_file("dyadic", index, w->data->dyadic_count, p, dyadic->period_count, TW_FORMAT_TEXT).text));
    }
    return TW_OK;
}

static void list_series(writer *w, bool behavior)
{
    const char *before = behavior ? "behaviors:\n  " : "changing:\n  ";
    for (size_t k = 0; k < w->data->series_count; k++) {
        const tw_series *series = &w->data->series[k];
        if (series->behavior == behavior) {
            tw_yaml_add_text(&w->manifest, before, series->name, ": [");
            for (size_t c = 0; c < series->column_count; c++) {
                tw_yaml_add_text(&w->manifest, "", series->columns[c],
                                 c + 1 < series->column_count ? ", " : "]\n");
            }
            before = "  ";
        }
    }
}

static tw_status save_presence(writer *w)
{
    tw_text_add(&w->file, "id,from,to\n");
    for (size_t k = 0; k < w->data->stay_count; k++) {
        const tw_stay *stay = &w->data->stays[k];
        tw_csv_add_text(&w->file, w->data->nodes->columns[0].texts[stay->node]);
        tw_text_add(&w->file, ",");
        add_number(&w->file, stay->from, ",");
        add_number(&w->file, stay->to, "\n");
    }
    return save(w, "presence: ", "presence.csv");
}

static tw_status save_networks(writer *w)
{
    const tw_data *data = w->data;
    TW_CHECK(tw_table_to_csv(data->nodes, &w->file));
    TW_CHECK(save(w, "nodes: ", "nodes.csv"));
    for (size_t k = 0; k < data->network_count; k++) {
        TW_CHECK(save_network(w, k));
    }
    list_series(w, true);
    list_series(w, false);
    for (size_t k = 0; k < data->dyadic_count; k++) {
        TW_CHECK(save_dyadic(w, k));
    }
    return data->stay_count > 0 ? save_presence(w) : TW_OK;
}

/* The weights are always written, so that an attribute named weight cannot be taken for them. The column of
 * egos is first, so that it wins over an attribute of a like name. */
static tw_status save_survey(writer *w)
{
    const tw_table *nodes = w->data->nodes;
    const tw_alters *alters = w->data->alters;
    tw_column weights = {.name = "weight", .type = TW_REAL};
    tw_column egos = {.name = "ego", .type = TW_TEXT};
    if (tw_table_find(alters->attributes, egos.name) != NULL) {
        return tw_fail(w->err, TW_BAD_INPUT,
                       "The alters have an attribute 'ego', a name that their file needs. Rename it.");
    }
    while (tw_table_find(nodes, weights.name) != NULL) {
        TW_CHECK(tw_printf(w->arena, &weights.name, "sampling_%s", weights.name));
    }
    TW_CHECK(TW_NEW(w->arena, weights.numbers, nodes->rows));
    memcpy(weights.numbers, alters->weights, nodes->rows * sizeof *weights.numbers);
    TW_CHECK(add_table(w, NULL, nodes, 0, &weights));
    TW_CHECK(save(w, "egos: ", "egos.csv"));
    tw_yaml_add_text(&w->manifest, "weight: ", weights.name, "\n");
    TW_CHECK(TW_NEW(w->arena, egos.texts, alters->attributes->rows));
    for (size_t k = 0; k < alters->attributes->rows; k++) {
        egos.texts[k] = nodes->columns[0].texts[alters->egos[k]];
    }
    TW_CHECK(add_table(w, &egos, alters->attributes, 0, NULL));
    return save(w, "alters: ", "alters.csv");
}

static void start_manifest(writer *w, const tw_data *data)
{
    w->data = data;
    if (data->title != NULL) {
        tw_yaml_add_text(&w->manifest, "title: ", data->title, "\n");
    }
    if (data->credit != NULL) {
        tw_yaml_add_text(&w->manifest, "credit: ", data->credit, "\n");
    }
}

static tw_status save_part(writer *w, const tw_data *data)
{
    start_manifest(w, data);
    tw_yaml_add_text(&w->manifest, "id: ", data->nodes->columns[0].name, "\n");
    TW_CHECK(data->alters != NULL ? save_survey(w) : save_networks(w));
    return save_text(w, "data.yaml", &w->manifest);
}

/* Each group's folder has its name, unless some name could lead elsewhere or would not read back. */
static bool names_suit_folders(const tw_data *data)
{
    for (size_t g = 0; g < data->group_count; g++) {
        const char *name = data->group_names[g];
        if (name[0] == '\0' || name[0] == '.' || strlen(name) > LONGEST_FOLDER_NAME ||
            strpbrk(name, "/\\\n") != NULL || strncasecmp(tw_path_extension(name), ".y", 2) == 0) {
            return false;
        }
    }
    return true;
}

static tw_status save_groups(writer *w, const tw_data *data)
{
    const bool named = names_suit_folders(data);
    const char **folders = NULL;
    TW_CHECK(TW_NEW(w->arena, folders, data->group_count));
    start_manifest(w, data);
    for (size_t g = 0; g < data->group_count; g++) {
        TW_CHECK(named ? tw_printf(w->arena, &folders[g], "%s", data->group_names[g])
                       : tw_printf(w->arena, &folders[g], "group%zu", g + 1));
        tw_yaml_add_text(&w->manifest, g == 0 ? "groups:\n  - " : "  - ", folders[g], "\n");
    }
    TW_CHECK(save_text(w, "data.yaml", &w->manifest));
    for (size_t g = 0; g < data->group_count; g++) {
        TW_CHECK(tw_draft_add_folder(w->draft, folders[g], w->err));
        TW_CHECK(tw_printf(w->arena, &w->within, "%s/", folders[g]));
        TW_CHECK(save_part(w, data->groups[g]));
    }
    return TW_OK;
}

tw_status tw_data_write(const char *folder, const tw_data *data, tw_format format, tw_error *err)
{
    tw_draft_folder draft;
    tw_arena *arena = &draft.arena;
    writer w = {.draft = &draft,
                .arena = arena,
                .within = "",
                .format = format,
                .file.arena = arena,
                .manifest.arena = arena,
                .err = err};
    tw_status status = tw_draft_begin(folder, &draft, err);
    if (status == TW_OK) {
        status = data->group_count > 0 ? save_groups(&w, data) : save_part(&w, data);
    }
    return tw_draft_end(&draft, status, err);
}

tw_status tw_data_check_folder(const char *folder, tw_error *err)
{
    return tw_draft_check(folder, err);
}
