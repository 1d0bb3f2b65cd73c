/* What a DATA argument names: a folder, a manifest, a network file or a bundled set. */
#include "io/data_file.h"

#include <string.h>

#include "data/groups.h"
#include "io/bundled.h"
#include "io/cell.h"
#include "io/file.h"
#include "io/formats.h"
#include "io/graph_manifest.h"
#include "io/input.h"
#include "io/manifest.h"

static tw_status find_bundled(tw_arena *arena, const char *name, const char **manifest, tw_error *err)
{
    tw_bundled *sets = NULL;
    size_t count = 0;
    if (strchr(name, '/') != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "There is no file or folder '%s'.", name);
    }
    const tw_status status = tw_bundled_list(arena, &sets, &count, err);
    if (status == TW_FAILED) {
        tw_error_prepend(err, "There is no file or folder '%s'. ", name);
        return TW_BAD_INPUT;
    }
    TW_CHECK(status);
    tw_nearest nearest = {.typed = name};
    for (size_t k = 0; k < count; k++) {
        if (strcmp(sets[k].name, name) == 0) {
            *manifest = sets[k].manifest;
            return TW_OK;
        }
        tw_nearest_offer(&nearest, sets[k].name);
    }
    tw_error_set(err, "There is no file, folder or bundled data set '%s'.", name);
    if (!tw_suggest(err, &nearest)) {
        tw_error_append(err, " `tiewise datasets` lists the bundled ones.");
    }
    return TW_BAD_INPUT;
}

/* Gives NULL for a network file. */
static tw_status find_manifest(tw_arena *arena, const char *name, const char **manifest, tw_error *err)
{
    if (tw_path_is_folder(name)) {
        TW_CHECK(tw_printf(arena, manifest, "%s%sdata.yaml", name, tw_path_name(name)[0] == '\0' ? "" : "/"));
        return tw_path_exists(*manifest)
                   ? TW_OK
                   : tw_fail(err, TW_BAD_INPUT,
                             "The folder '%s' has no data.yaml. Name a manifest or a network file.", name);
    }
    if (tw_path_exists(name) || tw_path_before_part(name) < strlen(name)) {
        *manifest = tw_is_one_of(tw_path_extension(name), ".yaml .yml ") ? name : NULL;
        return TW_OK;
    }
    return find_bundled(arena, name, manifest, err);
}

/* A flag fills in a direction that the manifest leaves out, and may not contradict one that it gives. */
static tw_status apply_flags(const tw_data_source *source, tw_manifest *manifest, tw_error *err)
{
    if (source->nodes != NULL && (manifest->nodes != NULL || manifest->egos != NULL)) {
        return tw_fail(err, TW_BAD_INPUT, "%s names its own node table, so --nodes cannot be used.",
                       source->name);
    }
    manifest->nodes = source->nodes != NULL ? source->nodes : manifest->nodes;
    bool used = source->direction == TW_DIRECTION_UNSTATED;
    for (size_t k = 0; source->direction != TW_DIRECTION_UNSTATED && k < manifest->network_count; k++) {
        tw_manifest_network *network = &manifest->networks[k];
        if (network->rules.direction == TW_DIRECTION_UNSTATED) {
            network->rules.direction = network->second_mode != NULL ? TW_UNDIRECTED : source->direction;
        }
        used |= network->rules.direction == source->direction;
    }
    if (!used && (manifest->network_count > 0 || source->direction == TW_DIRECTED)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s has no %s network, and a flag cannot change that. Edit the manifest.",
                       source->name, source->direction == TW_DIRECTED ? "directed" : "undirected");
    }
    return TW_OK;
}

static tw_status describe_network_file(tw_arena *arena, const char *path, tw_manifest *out)
{
    tw_manifest_network *network = NULL;
    TW_CHECK(TW_NEW(arena, network, 1));
    TW_CHECK(TW_NEW(arena, network->files.list.items, 1));
    network->files.name = "ties";
    network->files.list.items[network->files.list.count++] = path;
    *out = (tw_manifest){.path = path, .networks = network, .network_count = 1};
    return TW_OK;
}

static tw_status open_source(tw_arena *arena, const char *name, tw_run *run, tw_manifest *out, tw_error *err)
{
    const char *path = NULL;
    const tw_held *held = tw_held_find(run, name);
    if (held != NULL) {
        return held->kind == TW_HELD_MANIFEST ? tw_manifest_read(arena, name, held->manifest, out, err)
                                              : describe_network_file(arena, name, out);
    }
    TW_CHECK(find_manifest(arena, name, &path, err));
    TW_CHECK(tw_input_check(run, path != NULL ? path : name, err));
    return path != NULL ? tw_manifest_read(arena, path, NULL, out, err)
                        : describe_network_file(arena, name, out);
}

static tw_status unpack(tw_arena *arena, const tw_data_source *source, const tw_held *held,
                        const tw_data **out, tw_error *err)
{
    if (strcmp(held->result->kind, "data") != 0) {
        return tw_held_refuse(held, "a data set", err);
    }
    if (source->nodes != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "%s has its own nodes, so --nodes cannot be used.", source->name);
    }
    return tw_data_unpack(arena, held->result, out, err);
}

static tw_status load(tw_arena *arena, const tw_data_source *source, tw_manifest *manifest, tw_run *run,
                      const tw_data **out, tw_error *err)
{
    const tw_held *held = tw_held_find(run, source->name);
    if (held != NULL && held->kind == TW_HELD_RESULT) {
        return unpack(arena, source, held, out, err);
    }
    TW_CHECK(apply_flags(source, manifest, err));
    tw_arena scratch = {0};
    tw_held *const before = run->held;
    const char *encoding = run->encoding;
    run->encoding = manifest->encoding != NULL ? manifest->encoding : encoding;
    tw_status status = tw_manifest_open_graphs(arena, &scratch, manifest, run, err);
    if (status == TW_OK) {
        status = (manifest->egos != NULL ? tw_survey_load : tw_manifest_load)(arena, manifest, source->name,
                                                                              run, out, err);
    }
    run->encoding = encoding;
    run->held = before;
    tw_arena_free(&scratch);
    return status;
}

/* As it was typed, less what only says that it is a manifest or a folder. */
static tw_status name_group(tw_arena *arena, const char *typed, const char **out)
{
    static const char *const endings[] = {"/data.yaml", ".yaml", ".yml", "/"};
    while (strncmp(typed, "./", 2) == 0 && typed[2] != '\0') {
        typed += 2;
    }
    const size_t length = strlen(typed);
    for (size_t k = 0; k < TW_COUNT(endings); k++) {
        const size_t ending = strlen(endings[k]);
        if (length > ending && strcmp(typed + length - ending, endings[k]) == 0) {
            return tw_printf(arena, out, "%.*s", (int)(length - ending), typed);
        }
    }
    *out = typed;
    return TW_OK;
}

static tw_status open_group(tw_arena *arena, const tw_manifest *whole, const char *path, tw_run *run,
                            tw_manifest *out, tw_error *err)
{
    if (tw_held_find(run, path) == NULL && !tw_path_exists(path)) {
        return tw_fail_at(err, whole->path, whole->groups.line, "there is no manifest or folder '%s'.", path);
    }
    TW_CHECK(open_source(arena, path, run, out, err));
    return out->groups.list.count == 0 && out->group_by.name == NULL
               ? TW_OK
               : tw_fail_at(err, whole->path, whole->groups.line,
                            "the group '%s' has groups of its own. List them all here instead.", path);
}

static tw_status load_groups(tw_arena *arena, const tw_data_source *source, const tw_manifest *whole,
                             tw_run *run, tw_data *data, tw_error *err)
{
    const tw_words listed = whole->groups.list;
    tw_file_id *files = NULL;
    if (listed.count > TW_MOST_GROUPS) {
        return tw_fail_at(err, whole->path, whole->groups.line, "groups is over the limit of %d.",
                          TW_MOST_GROUPS);
    }
    *data = (tw_data){.title = whole->title, .credit = whole->credit};
    TW_CHECK(tw_groups_reserve(arena, data, listed.count));
    TW_CHECK(TW_NEW(arena, files, listed.count));
    for (size_t g = 0; g < listed.count; g++) {
        tw_data_source group = *source;
        tw_manifest manifest;
        TW_CHECK(tw_path_beside(arena, whole->path, listed.items[g], &group.name));
        TW_CHECK(name_group(arena, listed.items[g], &data->group_names[g]));
        TW_CHECK(open_group(arena, whole, group.name, run, &manifest, err));
        files[g] = tw_file_id_of(manifest.path);
        manifest.encoding = manifest.encoding != NULL ? manifest.encoding : whole->encoding;
        for (size_t earlier = 0; earlier < g; earlier++) {
            if (strcmp(data->group_names[earlier], data->group_names[g]) == 0 ||
                tw_same_file_id(files[earlier], files[g])) {
                return tw_fail_at(err, whole->path, whole->groups.line,
                                  "'%s' and '%s' are one group, or have one name. List each group once.",
                                  listed.items[earlier], listed.items[g]);
            }
        }
        TW_CHECK(load(arena, &group, &manifest, run, &data->groups[g], err));
        if (data->groups[g]->group_count > 0) {
            return tw_fail(err, TW_BAD_INPUT, "The group '%s' has groups of its own.", group.name);
        }
    }
    return tw_groups_check(data, err);
}

tw_status tw_data_read(tw_arena *arena, const tw_data_source *source, tw_run *run, const tw_data **out,
                       tw_error *err)
{
    tw_manifest manifest;
    tw_data *data = NULL;
    TW_CHECK(open_source(arena, source->name, run, &manifest, err));
    if (manifest.groups.list.count == 0) {
        const bool lone_table = manifest.path == source->name && source->nodes == NULL && run->held == NULL &&
                                !tw_is_one_of(tw_path_extension(source->name), ".yaml .yml ") &&
                                !tw_format_is_graph(tw_format_of(source->name)) &&
                                tw_format_of(source->name) != TW_FORMAT_UNREAD;
        const tw_status status = load(arena, source, &manifest, run, out, err);
        if (status == TW_BAD_INPUT && lone_table) {
            tw_error_append(err, "\nBy itself, a table is read as an edge list or a matrix. For a survey or "
                                 "any other layout, start with `tiewise import`.");
        }
        return status;
    }
    TW_CHECK(TW_NEW(arena, data, 1));
    TW_CHECK(load_groups(arena, source, &manifest, run, data, err));
    *out = data;
    return TW_OK;
}
