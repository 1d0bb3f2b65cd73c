#include "io/graph_manifest.h"

#include <string.h>

#include "io/graph_shelf.h"

/* The ids of a mode of the data set. */
typedef struct {
    const char *path; /* of what lists them; NULL until something does */
    const char *const *ids;
    tw_index index;
    bool borrowed; /* from a graph, for want of a node table */
    bool read;
} census;

typedef struct {
    tw_graph_shelf shelf;
    tw_arena *scratch;
    tw_manifest *manifest;
    tw_run *run;
    tw_error *err;
    census nodes;
} opener;

/* Under the name, or under one like it if that is taken. */
static tw_status hold(const opener *o, const char *name, tw_held what, const char **out)
{
    tw_held *held = NULL;
    *out = name;
    for (size_t copy = 2; tw_held_find(o->run, *out) != NULL; copy++) {
        TW_CHECK(tw_printf(o->scratch, out, "%s (%zu)", name, copy));
    }
    TW_CHECK(TW_NEW(o->scratch, held, 1));
    *held = what;
    held->name = *out;
    held->next = o->run->held;
    o->run->held = held;
    return TW_OK;
}

/* Makes the graph's nodes of one mode the node table that `path` then names. */
static tw_status hold_nodes(const opener *o, const tw_picked_graph *graph, bool mode, const char *id_name,
                            const char **path)
{
    const tw_graph_nodes *nodes = graph->ties->nodes;
    tw_sheet *sheet = NULL;
    const char *name = NULL;
    if (id_name != NULL && strcmp(id_name, "id") != 0 &&
        tw_graph_find_column(nodes->table, id_name) != nodes->id_column) {
        return tw_fail(o->err, TW_BAD_INPUT,
                       "%s has no attribute '%s' that differs for every node. Take out id.", graph->path,
                       id_name);
    }
    TW_CHECK(TW_NEW(o->scratch, sheet, 1));
    TW_CHECK(tw_graph_node_sheet(graph->file, nodes, mode, id_name, sheet));
    TW_CHECK(tw_printf(o->scratch, &name, "the %s of %s", mode ? "second mode" : "nodes", graph->path));
    return hold(o, name, (tw_held){.kind = TW_HELD_SHEET, .sheet = sheet}, path);
}

/* The loader reads the table again, and speaks of it then. */
static tw_status take_census(const opener *o, census *of, const tw_roster_rules *rules)
{
    tw_roster roster = {.ids.arena = o->scratch};
    tw_run silent;
    tw_run_start(&silent, 0, 1, NULL);
    silent.held = o->run->held;
    silent.encoding = o->run->encoding;
    TW_CHECK(tw_roster_read(o->scratch, of->path, rules, &silent, &roster, o->err));
    of->ids = roster.table->columns[0].texts;
    of->index = roster.ids;
    of->read = roster.scope == NULL;
    return TW_OK;
}

static bool lists(const census *of, const char *id)
{
    return tw_index_find(&of->index, id, strlen(id)) != TW_NOT_FOUND;
}

/* Nodes that have only numbers go by those if the table has them all, and else in its order. */
static tw_status match_mode(const opener *o, const tw_picked_graph *graph, bool mode, const census *of,
                            const char **ids)
{
    const tw_graph_nodes *nodes = graph->ties->nodes;
    const size_t size = nodes->sizes[mode];
    size_t stranger = TW_NOT_FOUND;
    for (size_t i = nodes->count; of->read && i-- > 0;) {
        stranger = nodes->second[i] == mode && !lists(of, ids[i]) ? i : stranger;
    }
    if (of->borrowed && (stranger != TW_NOT_FOUND || size != of->index.count)) {
        return tw_fail(o->err, TW_BAD_INPUT,
                       "The nodes of %s differ from %s. Give a node table that lists them all, or read one "
                       "network alone, as in FILE#1.",
                       graph->path, of->path);
    }
    if (stranger == TW_NOT_FOUND) {
        return TW_OK;
    }
    if (!nodes->numbered) {
        return tw_sheet_fail(o->err, &nodes->sheet, stranger + 1,
                             "the id '%s' is not in %s. Add it there, or correct this node.", ids[stranger],
                             of->path);
    }
    if (size != of->index.count) {
        return tw_fail(o->err, TW_BAD_INPUT,
                       "%s has %zu nodes without labels, but %s has %zu. Label them, or give a row for each.",
                       graph->path, size, of->path, of->index.count);
    }
    for (size_t i = 0, place = 0; i < nodes->count; i++) {
        ids[i] = nodes->second[i] == mode ? of->ids[place++] : ids[i];
    }
    tw_run_message(o->run, "%s has no labels, so its nodes are taken in the order of %s.", graph->path,
                   of->path);
    return TW_OK;
}

/* Its rows for the second mode would become isolates of the first. */
static tw_status check_first_mode_alone(const opener *o, const tw_picked_graph *graph)
{
    const tw_graph_nodes *nodes = graph->ties->nodes;
    bool both = nodes->sizes[1] > 0 && o->nodes.read && o->nodes.index.count >= nodes->count;
    for (size_t i = 0; both && i < nodes->count; i++) {
        both = lists(&o->nodes, nodes->ids[i]);
    }
    return both ? tw_fail(o->err, TW_BAD_INPUT,
                          "%s seems to list both modes of %s. Split it, and name the second part under "
                          "second_mode in a manifest.",
                          o->nodes.path, graph->path)
                : TW_OK;
}

static tw_status match_nodes(opener *o, const tw_picked_graph *graph, const census *second, const char ***ids)
{
    const tw_graph_nodes *nodes = graph->ties->nodes;
    TW_CHECK(TW_NEW(o->scratch, *ids, nodes->count));
    memcpy(*ids, nodes->ids, nodes->count * sizeof **ids);
    if (second != NULL && second->path != NULL && nodes->sizes[1] == 0) {
        return o->nodes.borrowed ? tw_fail(o->err, TW_BAD_INPUT,
                                           "%s does not say which nodes are of the second mode. Give nodes: "
                                           "FILE for the first.",
                                           graph->path)
                                 : TW_OK;
    }
    TW_CHECK(check_first_mode_alone(o, graph));
    TW_CHECK(match_mode(o, graph, 0, &o->nodes, *ids));
    return second != NULL && nodes->sizes[1] > 0 ? match_mode(o, graph, 1, second, *ids) : TW_OK;
}

/* `path` is the manifest's, and may be NULL; the graph then lends its own nodes. */
static tw_status open_mode(opener *o, const tw_picked_graph *lender, bool mode, const char **path,
                           census *out)
{
    const tw_manifest *manifest = o->manifest;
    const tw_roster_rules rules = {
        .id_column = mode ? NULL : manifest->id,
        .wave_column = mode ? NULL : manifest->wave_column,
        .group_by = mode || manifest->group_by.name == NULL ? NULL : manifest->group_by.list.items[0]};
    tw_picked_graph named;
    out->borrowed = *path == NULL;
    if (tw_names_graph(o->run, *path)) {
        TW_CHECK(tw_graph_pick(&o->shelf, *path, &named));
        TW_CHECK(hold_nodes(o, &named, mode && named.ties->nodes->sizes[1] > 0, rules.id_column, path));
    } else if (lender == NULL) {
        return TW_OK;
    } else if (*path == NULL) {
        TW_CHECK(hold_nodes(o, lender, mode, rules.id_column, path));
    } else if (lender->ties->nodes->sheet.width > 1U + (lender->ties->nodes->id_column != TW_NODE_KEY)) {
        tw_run_message(o->run, "%s: the attributes come from %s, and not from this file.", lender->path,
                       *path);
    }
    out->path = *path;
    return take_census(o, out, &rules);
}

static tw_status settle_rules(const opener *o, tw_manifest_network *network, const tw_picked_graph *graphs)
{
    tw_tie_rules *rules = &network->rules;
    tw_direction shown = TW_DIRECTION_UNSTATED;
    bool all = true;
    for (size_t w = 0; w < network->files.list.count; w++) {
        all &= graphs[w].ties != NULL;
        if (graphs[w].ties != NULL && shown != TW_DIRECTED &&
            graphs[w].ties->direction != TW_DIRECTION_UNSTATED) {
            shown = graphs[w].ties->direction;
        }
    }
    if (rules->layout == TW_LAYOUT_SIENA || rules->layout == TW_LAYOUT_NOMINATIONS ||
        (!all && rules->layout == TW_LAYOUT_MATRIX)) {
        return tw_fail_at(
            o->err, o->manifest->path, network->files.line,
            "the network '%s' has a graph file, which has a layout of its own. Take out layout.",
            network->files.name);
    }
    rules->layout = rules->layout == TW_LAYOUT_MATRIX ? TW_LAYOUT_EDGES : rules->layout;
    if (network->second_mode != NULL) {
        rules->direction = TW_UNDIRECTED;
    } else if (rules->direction == TW_DIRECTION_UNSTATED && (all || shown == TW_DIRECTED)) {
        rules->direction = shown;
    }
    return TW_OK;
}

static tw_status open_network(opener *o, tw_manifest_network *network)
{
    const tw_words files = network->files.list;
    const tw_tie_rules *rules = &network->rules;
    tw_picked_graph *graphs = NULL;
    census second = {0};
    bool any = false;
    TW_CHECK(TW_NEW(o->scratch, graphs, files.count));
    for (size_t w = 0; w < files.count; w++) {
        if (tw_names_graph(o->run, files.items[w])) {
            any = true;
            TW_CHECK(tw_graph_pick(&o->shelf, files.items[w], &graphs[w]));
            TW_CHECK(o->nodes.path == NULL ? open_mode(o, &graphs[w], 0, &o->manifest->nodes, &o->nodes)
                                           : TW_OK);
            TW_CHECK(second.path == NULL && graphs[w].ties->nodes->sizes[1] > 0
                         ? open_mode(o, &graphs[w], 1, &network->second_mode, &second)
                         : TW_OK);
        }
    }
    TW_CHECK(second.path == NULL && tw_names_graph(o->run, network->second_mode)
                 ? open_mode(o, NULL, 1, &network->second_mode, &second)
                 : TW_OK);
    second.path = network->second_mode;
    TW_CHECK(any ? settle_rules(o, network, graphs) : TW_OK);
    for (size_t w = 0; w < files.count; w++) {
        const char **ids = NULL;
        tw_sheet *sheet = NULL;
        if (graphs[w].ties == NULL) {
            continue;
        }
        TW_CHECK(match_nodes(o, &graphs[w], &second, &ids));
        const tw_graph_listing how = {graphs[w].path, ids,
                                      second.path == NULL &&
                                          (rules->direction == TW_DIRECTED || rules->symmetry == TW_STRONG),
                                      rules->tie_if != NULL || rules->columns.count > 0};
        TW_CHECK(TW_NEW(o->scratch, sheet, 1));
        TW_CHECK(tw_graph_tie_sheet(graphs[w].file, graphs[w].ties, &how, sheet));
        TW_CHECK(hold(o, graphs[w].path, (tw_held){.kind = TW_HELD_SHEET, .sheet = sheet}, &files.items[w]));
    }
    return TW_OK;
}

static tw_status open_dyadic(opener *o, const char **path)
{
    tw_picked_graph graph;
    const char **ids = NULL;
    tw_held matrix = {.kind = TW_HELD_MATRIX};
    TW_CHECK(tw_graph_pick(&o->shelf, *path, &graph));
    TW_CHECK(o->nodes.path == NULL ? open_mode(o, &graph, 0, &o->manifest->nodes, &o->nodes) : TW_OK);
    TW_CHECK(match_nodes(o, &graph, NULL, &ids));
    TW_CHECK(tw_graph_matrix(graph.file, graph.ties, ids, &matrix.matrix));
    matrix.matrix.column_ids =
        graph.ties->nodes->numbered && graph.ties->nodes->sizes[1] > 0 ? NULL : matrix.matrix.column_ids;
    TW_CHECK(tw_printf(o->scratch, path, "the matrix of %s", graph.path));
    return hold(o, *path, matrix, path);
}

/* A graph file that is named as the data gives a network for each that it holds. */
static tw_status list_networks(tw_arena *arena, opener *o)
{
    tw_manifest *manifest = o->manifest;
    const tw_manifest_network whole = manifest->networks[0];
    tw_picked_graph *graphs = NULL;
    size_t count = 0;
    TW_CHECK(tw_graphs_pick(&o->shelf, manifest->path, &graphs, &count));
    TW_CHECK(TW_NEW(arena, manifest->networks, count));
    manifest->network_count = count;
    for (size_t k = 0; k < count; k++) {
        tw_manifest_item *files = &manifest->networks[k].files;
        manifest->networks[k] = whole;
        files->list.items = &graphs[k].path;
        TW_CHECK(count > 1 ? tw_printf(arena, &files->name, "%s", graphs[k].ties->graph->name) : TW_OK);
    }
    return TW_OK;
}

tw_status tw_manifest_open_graphs(tw_arena *arena, tw_arena *scratch, tw_manifest *manifest, tw_run *run,
                                  tw_error *err)
{
    opener o = {.shelf = {.like = {.arena = scratch, .run = run, .err = err},
                          .id_name = manifest->id,
                          .paths.arena = scratch},
                .scratch = scratch,
                .manifest = manifest,
                .run = run,
                .err = err};
    for (size_t k = 0; k < manifest->network_count; k++) {
        const tw_tie_rules *rules = &manifest->networks[k].rules;
        o.shelf.like.keeps_zeros |= rules->tie_if != NULL || tw_is_code(rules->missing, "0");
    }
    TW_CHECK(manifest->network_count == 1 && tw_names_graph(run, manifest->path) ? list_networks(arena, &o)
                                                                                 : TW_OK);
    TW_CHECK(tw_names_graph(run, manifest->nodes) ? open_mode(&o, NULL, 0, &manifest->nodes, &o.nodes)
                                                  : TW_OK);
    for (size_t k = 0; k < manifest->network_count; k++) {
        TW_CHECK(open_network(&o, &manifest->networks[k]));
    }
    for (size_t k = 0; k < manifest->dyadic.count; k++) {
        const tw_words files = manifest->dyadic.items[k].list;
        for (size_t p = 0; p < files.count; p++) {
            TW_CHECK(tw_names_graph(run, files.items[p]) ? open_dyadic(&o, &files.items[p]) : TW_OK);
        }
    }
    return TW_OK;
}
