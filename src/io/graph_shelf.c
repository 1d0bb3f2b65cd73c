#include "io/graph_shelf.h"

#include <string.h>

#include "io/file.h"
#include "io/input.h"

enum { MOST_NAMES_SHOWN = 8 };

bool tw_names_graph(const tw_run *run, const char *path)
{
    const tw_held *held = path != NULL ? tw_held_find(run, path) : NULL;
    return path != NULL && (held == NULL || held->kind == TW_HELD_SHEET) &&
           tw_format_is_graph(tw_format_of(path));
}

/* A network without a name of its own goes by its number. */
static tw_status name_graphs(const tw_graph_file *file)
{
    tw_index names = {.arena = file->arena};
    for (size_t g = 0, number = 0; g < file->count; g++) {
        const char **name = &file->graphs[g]->name;
        while ((*name)[0] == '\0' || tw_index_find(&names, *name, strlen(*name)) != TW_NOT_FOUND) {
            TW_CHECK(tw_printf(file->arena, name, "%s%s%zu", *name, (*name)[0] != '\0' ? "." : "", g + 1));
        }
        TW_CHECK(tw_index_add(&names, *name, strlen(*name), &number));
    }
    return TW_OK;
}

static tw_status read_file(const tw_graph_shelf *shelf, const char *path, tw_shelved_file *out)
{
    tw_graph_file *file = &out->file;
    const tw_format format = tw_format_of(path);
    tw_graph_nodes *nodes = NULL;
    char *text = NULL;
    size_t length = 0;
    *file = shelf->like;
    file->path = path;
    TW_CHECK(tw_input_check(file->run, path, file->err));
    /* XML states its own encoding. */
    TW_CHECK(format == TW_FORMAT_GRAPHML
                 ? tw_file_read(file->arena, path, &text, &length, file->err)
                 : tw_text_file_decode(file->arena, path, file->run->encoding, &text, &length, file->err));
    TW_CHECK(tw_graph_parse(file, format, text, length));
    TW_CHECK(name_graphs(file));
    TW_CHECK(TW_NEW(file->arena, out->graphs, file->count));
    for (size_t g = 0; g < file->count; g++) {
        TW_CHECK(nodes == NULL || nodes->table != file->graphs[g]->nodes ? TW_NEW(file->arena, nodes, 1)
                                                                         : TW_OK);
        TW_CHECK(tw_graph_prepare(file, file->graphs[g], shelf->id_name, nodes, &out->graphs[g]));
    }
    return TW_OK;
}

static tw_status fetch(tw_graph_shelf *shelf, const char *path, const tw_shelved_file **out)
{
    tw_arena *arena = shelf->like.arena;
    size_t number = 0;
    TW_CHECK(tw_index_add(&shelf->paths, path, strlen(path), &number));
    TW_CHECK(TW_RESERVE(arena, shelf->files, shelf->capacity, number + 1));
    if (shelf->files[number] == NULL) {
        TW_CHECK(TW_NEW(arena, shelf->files[number], 1));
        TW_CHECK(read_file(shelf, path, shelf->files[number]));
    }
    *out = shelf->files[number];
    return TW_OK;
}

/* Goes on from a message. */
static tw_status offer_names(const tw_graph_file *file)
{
    for (size_t g = 0; g < file->count && g < MOST_NAMES_SHOWN; g++) {
        tw_error_append(file->err, "%s'%.40s'", g == 0 ? " It holds " : ", ", file->graphs[g]->name);
    }
    tw_error_append(file->err, "%s. Pick one by its name or number, as in %s#1.",
                    file->count > MOST_NAMES_SHOWN ? " and more" : "", tw_path_name(file->path));
    return TW_BAD_INPUT;
}

static tw_status find_part(const tw_graph_file *file, const char *part, size_t *out)
{
    *out = TW_NOT_FOUND;
    for (size_t g = 0; g < file->count; g++) {
        if (strcmp(file->graphs[g]->name, part) == 0) {
            *out = g;
            return TW_OK;
        }
        *out = strcmp(tw_number_name((double)g + 1).text, part) == 0 ? g : *out;
    }
    if (*out == TW_NOT_FOUND) {
        tw_error_set(file->err, "%s has no network '%s'.", file->path, part);
        return offer_names(file);
    }
    return TW_OK;
}

tw_status tw_graphs_pick(tw_graph_shelf *shelf, const char *path, tw_picked_graph **out, size_t *count)
{
    tw_arena *arena = shelf->like.arena;
    const tw_shelved_file *found = NULL;
    const char *file = NULL;
    const char *part = NULL;
    size_t first = 0;
    TW_CHECK(tw_path_split(arena, path, &file, &part));
    TW_CHECK(fetch(shelf, file, &found));
    TW_CHECK(part != NULL ? find_part(&found->file, part, &first) : TW_OK);
    *count = part != NULL ? 1 : found->file.count;
    TW_CHECK(TW_NEW(arena, *out, *count));
    for (size_t k = 0; k < *count; k++) {
        (*out)[k] = (tw_picked_graph){path, &found->file, &found->graphs[first + k]};
        TW_CHECK(*count > 1 ? tw_printf(arena, &(*out)[k].path, "%s#%s", path, found->file.graphs[k]->name)
                            : TW_OK);
    }
    return TW_OK;
}

tw_status tw_graph_pick(tw_graph_shelf *shelf, const char *path, tw_picked_graph *out)
{
    tw_picked_graph *all = NULL;
    size_t count = 0;
    TW_CHECK(tw_graphs_pick(shelf, path, &all, &count));
    *out = all[0];
    if (count > 1) {
        tw_error_set(shelf->like.err, "%s has %zu networks, where one is needed.", path, count);
        return offer_names(out->file);
    }
    return TW_OK;
}
