#include "io/manifest.h"

#include <string.h>

#include "io/cell.h"
#include "io/file.h"

enum { MOST_ITEMS = 1000, MOST_LISTED = 20000 };

/* Words that mean something at one place of a manifest. The list ends in NULL. */
typedef struct {
    const char *what;
    const char *const *read;
} vocabulary;

/* check_belongs goes by this order. */
enum {
    TITLE,
    CREDIT,
    ENCODING,
    GROUPS,
    EGOS,
    ALTERS,
    ALTER_COLUMNS,
    ALTER_IF,
    WEIGHT,
    ID,
    MISSING_CODES,
    DERIVE,
    SUBSET,
    GROUP_BY,
    NODE_WAVES,
    NODES,
    ATTRIBUTES,
    NETWORKS,
    BEHAVIORS,
    CHANGING,
    DYADIC,
    PRESENCE
};
static const vocabulary top_keys = {
    "key",
    (const char *const[]){"title",         "credit",   "encoding",    "groups",   "egos",       "alters",
                          "alter_columns", "alter_if", "weight",      "id",       "missing",    "derive",
                          "subset",        "group_by", "wave_column", "nodes",    "attributes", "networks",
                          "behaviors",     "changing", "dyadic",      "presence", NULL}};

enum { FILES, DIRECTED, LAYOUT, MISSING, SECOND_MODE, COLUMNS, IGNORE, WAVE_COLUMN, TIE_IF, SYMMETRIZE };

static const vocabulary network_keys = {
    "network key", (const char *const[]){"files", "directed", "layout", "missing", "second_mode", "columns",
                                         "ignore", "wave_column", "tie_if", "symmetrize", NULL}};

/* In the order of tw_layout, and of tw_symmetry. */
static const vocabulary layouts = {
    "layout", (const char *const[]){"edges", "matrix", "siena", "spells", "nominations", NULL}};
static const vocabulary symmetries = {"way to symmetrize", (const char *const[]){"weak", "strong", NULL}};

static tw_status look_up(const tw_yaml *yaml, const vocabulary *words, const char *word, size_t line,
                         int *out, tw_error *err)
{
    tw_nearest nearest = {.typed = word};
    for (int k = 0; words->read[k] != NULL; k++) {
        if (strcmp(words->read[k], word) == 0) {
            *out = k;
            return TW_OK;
        }
        tw_nearest_offer(&nearest, words->read[k]);
    }
    tw_error_set_at(err, yaml->path, line, "unknown %s '%s'.", words->what, word);
    if (!tw_suggest(err, &nearest)) {
        for (int k = 0; words->read[k] != NULL; k++) {
            tw_error_append(err, "%s%s%s", k == 0 ? " Known here: " : ", ", words->read[k],
                            words->read[k + 1] == NULL ? "." : "");
        }
    }
    return TW_BAD_INPUT;
}

static tw_status read_path(tw_yaml *yaml, const tw_yaml_entry *entry, const char **out, tw_error *err)
{
    TW_CHECK(tw_yaml_text(yaml, entry, out, err));
    return tw_path_beside(yaml->arena, yaml->path, *out, out);
}

static tw_status read_list(tw_yaml *yaml, const tw_yaml_entry *entry, bool paths, tw_words *out,
                           tw_error *err)
{
    TW_CHECK(tw_yaml_texts(yaml, entry, out, err));
    if (out->count == 0) {
        return tw_fail_at(err, yaml->path, entry->line, "the list of %s is empty.", entry->key);
    }
    if (!paths && out->count > MOST_LISTED) {
        return tw_fail_at(err, yaml->path, entry->line, "%s is over the limit of %d entries.", entry->key,
                          MOST_LISTED);
    }
    for (size_t k = 0; paths && k < out->count; k++) {
        TW_CHECK(tw_path_beside(yaml->arena, yaml->path, out->items[k], &out->items[k]));
    }
    return TW_OK;
}

static tw_status read_entries(tw_yaml *yaml, const tw_yaml_entry *entry, tw_yaml_entry **out, size_t *count,
                              tw_error *err)
{
    TW_CHECK(tw_yaml_entries(yaml, entry, out, count, err));
    if (*count > MOST_ITEMS) {
        return tw_fail_at(err, yaml->path, entry->line, "%s is over the limit of %d entries.", entry->key,
                          MOST_ITEMS);
    }
    return TW_OK;
}

static tw_status read_codes(tw_yaml *yaml, const tw_yaml_entry *entry, tw_words *out, tw_error *err)
{
    TW_CHECK(tw_yaml_texts(yaml, entry, out, err));
    return out->count <= MOST_ITEMS ? TW_OK
                                    : tw_fail_at(err, yaml->path, entry->line,
                                                 "%s is over the limit of %d codes.", entry->key, MOST_ITEMS);
}

static tw_status read_network_word(tw_yaml *yaml, const tw_yaml_entry *entry, int key, tw_tie_rules *rules,
                                   tw_error *err)
{
    const char *word = NULL;
    int place = 0;
    TW_CHECK(tw_yaml_text(yaml, entry, &word, err));
    switch (key) {
    case WAVE_COLUMN:
        rules->wave_column = word;
        return TW_OK;
    case TIE_IF:
        rules->tie_if = word;
        return TW_OK;
    case LAYOUT:
        TW_CHECK(look_up(yaml, &layouts, word, entry->line, &place, err));
        rules->layout = (tw_layout)(TW_LAYOUT_EDGES + place);
        return TW_OK;
    case SYMMETRIZE:
        TW_CHECK(look_up(yaml, &symmetries, word, entry->line, &place, err));
        rules->symmetry = (tw_symmetry)(TW_WEAK + place);
        return TW_OK;
    default:
        rules->direction = tw_is_one_of(word, "true yes on ") ? TW_DIRECTED : TW_UNDIRECTED;
        return tw_is_one_of(word, "true yes on false no off ")
                   ? TW_OK
                   : tw_fail_at(err, yaml->path, entry->line, "directed is true or false, not '%s'.", word);
    }
}

static tw_status read_network_key(tw_yaml *yaml, const tw_yaml_entry *entry, tw_manifest_network *network,
                                  tw_error *err)
{
    int key = 0;
    TW_CHECK(look_up(yaml, &network_keys, entry->key, entry->line, &key, err));
    switch (key) {
    case FILES:
        return read_list(yaml, entry, true, &network->files.list, err);
    case COLUMNS:
        return read_list(yaml, entry, false, &network->rules.columns, err);
    case MISSING:
    case IGNORE:
        return read_codes(yaml, entry, key == MISSING ? &network->rules.missing : &network->rules.ignore,
                          err);
    case SECOND_MODE:
        return read_path(yaml, entry, &network->second_mode, err);
    default:
        return read_network_word(yaml, entry, key, &network->rules, err);
    }
}

/* The first key that the layout has no use for, or NULL. */
static const char *idle_key(const tw_tie_rules *rules)
{
    const tw_layout layout = rules->layout;
    const bool matrix = layout == TW_LAYOUT_MATRIX || layout == TW_LAYOUT_SIENA;
    const bool spells = layout == TW_LAYOUT_SPELLS;
    const struct {
        int key;
        bool idle;
    } keys[] = {{COLUMNS, rules->columns.count > 0 && matrix},
                {MISSING, rules->missing.count > 0 && spells},
                {IGNORE, rules->ignore.count > 0 && (matrix || spells)},
                {WAVE_COLUMN, rules->wave_column != NULL && (matrix || spells)},
                {TIE_IF, rules->tie_if != NULL && layout > TW_LAYOUT_MATRIX},
                {SYMMETRIZE, rules->symmetry == TW_STRONG && (layout == TW_LAYOUT_SIENA || spells)}};
    for (size_t k = 0; k < TW_COUNT(keys); k++) {
        if (keys[k].idle) {
            return network_keys.read[keys[k].key];
        }
    }
    return NULL;
}

/* Ends the sentence "the network 'x'"; NULL if nothing is wrong. */
static const char *network_fault(const tw_manifest_network *network)
{
    const tw_tie_rules *rules = &network->rules;
    const size_t columns = rules->columns.count;
    if (network->files.list.count == 0) {
        return "needs files: [FILE].";
    }
    if (network->second_mode != NULL &&
        (rules->direction == TW_DIRECTED || rules->symmetry != TW_AS_LISTED)) {
        return "has two modes, so it has no direction. Take out directed and symmetrize.";
    }
    if (rules->direction == TW_DIRECTED && rules->symmetry != TW_AS_LISTED) {
        return "is made undirected by symmetrize. Take out one of that and directed.";
    }
    if (rules->wave_column != NULL && network->files.list.count > 1) {
        return "has a wave_column, so all its waves must be in one file.";
    }
    if (rules->layout == TW_LAYOUT_NOMINATIONS) {
        return columns == 0 ? "needs columns: the ones that hold the nominations." : NULL;
    }
    if (rules->layout == TW_LAYOUT_SPELLS) {
        return columns == 0 || columns == 4 ? NULL
                                            : "has spells, whose columns are from, to, onset and terminus.";
    }
    return columns == 1 || columns > (rules->tie_if == NULL ? 3 : 2)
               ? "needs as columns a sender, a receiver and, without tie_if, perhaps a value. For several "
                 "nominations in a row, give layout: nominations."
               : NULL;
}

static tw_status read_network(tw_yaml *yaml, const tw_yaml_entry *entry, tw_manifest_network *network,
                              tw_error *err)
{
    tw_yaml_entry *entries = NULL;
    size_t count = 0;
    network->files = (tw_manifest_item){.name = entry->key, .line = entry->line};
    TW_CHECK(read_entries(yaml, entry, &entries, &count, err));
    for (size_t k = 0; k < count; k++) {
        TW_CHECK(read_network_key(yaml, &entries[k], network, err));
    }
    if (idle_key(&network->rules) != NULL) {
        return tw_fail_at(err, yaml->path, entry->line,
                          "the network '%s' has the layout %s, to which its %s does not apply.", entry->key,
                          layouts.read[network->rules.layout - TW_LAYOUT_EDGES], idle_key(&network->rules));
    }
    if (network_fault(network) != NULL) {
        return tw_fail_at(err, yaml->path, entry->line, "the network '%s' %s", entry->key,
                          network_fault(network));
    }
    network->rules.direction =
        network->rules.symmetry != TW_AS_LISTED ? TW_UNDIRECTED : network->rules.direction;
    return TW_OK;
}

static tw_status read_networks(tw_yaml *yaml, const tw_yaml_entry *entry, tw_manifest *manifest,
                               tw_error *err)
{
    tw_yaml_entry *entries = NULL;
    TW_CHECK(read_entries(yaml, entry, &entries, &manifest->network_count, err));
    TW_CHECK(TW_NEW(yaml->arena, manifest->networks, manifest->network_count));
    for (size_t k = 0; k < manifest->network_count; k++) {
        TW_CHECK(read_network(yaml, &entries[k], &manifest->networks[k], err));
    }
    return TW_OK;
}

static tw_status read_one_text(tw_yaml *yaml, const tw_yaml_entry *entry, tw_manifest_item *out,
                               tw_error *err)
{
    *out = (tw_manifest_item){.name = entry->key, .line = entry->line, .list.count = 1};
    TW_CHECK(TW_NEW(yaml->arena, out->list.items, 1));
    return tw_yaml_text(yaml, entry, out->list.items, err);
}

static tw_status read_by_name(tw_yaml *yaml, const tw_yaml_entry *entry, int key, tw_manifest_items *out,
                              tw_error *err)
{
    tw_yaml_entry *entries = NULL;
    TW_CHECK(read_entries(yaml, entry, &entries, &out->count, err));
    TW_CHECK(TW_NEW(yaml->arena, out->items, out->count));
    for (size_t k = 0; k < out->count; k++) {
        tw_manifest_item *item = &out->items[k];
        *item = (tw_manifest_item){.name = entries[k].key, .line = entries[k].line};
        TW_CHECK(key == DERIVE || key == ATTRIBUTES ? read_one_text(yaml, &entries[k], item, err)
                 : key == MISSING_CODES             ? read_codes(yaml, &entries[k], &item->list, err)
                                        : read_list(yaml, &entries[k], key == DYADIC, &item->list, err));
        TW_CHECK(key == ATTRIBUTES
                     ? tw_path_beside(yaml->arena, yaml->path, item->list.items[0], item->list.items)
                     : TW_OK);
    }
    return TW_OK;
}

static tw_status read_top_key(tw_yaml *yaml, const tw_yaml_entry *entry, int key, tw_manifest *manifest,
                              tw_error *err)
{
    switch (key) {
    case TITLE:
    case CREDIT:
        return tw_yaml_is_empty(entry)
                   ? TW_OK
                   : tw_yaml_text(yaml, entry, key == TITLE ? &manifest->title : &manifest->credit, err);
    case ENCODING:
        return tw_yaml_text(yaml, entry, &manifest->encoding, err);
    case NODES:
        return read_path(yaml, entry, &manifest->nodes, err);
    case PRESENCE:
        return read_path(yaml, entry, &manifest->presence, err);
    case EGOS:
        return read_path(yaml, entry, &manifest->egos, err);
    case ALTERS:
        return read_path(yaml, entry, &manifest->alters, err);
    case WEIGHT:
        return tw_yaml_text(yaml, entry, &manifest->weight, err);
    case GROUPS:
        manifest->groups.line = entry->line;
        return read_list(yaml, entry, false, &manifest->groups.list, err);
    case ID:
        return tw_yaml_text(yaml, entry, &manifest->id, err);
    case NETWORKS:
        return read_networks(yaml, entry, manifest, err);
    case DYADIC:
        return read_by_name(yaml, entry, key, &manifest->dyadic, err);
    case ATTRIBUTES:
        return read_by_name(yaml, entry, key, &manifest->attributes, err);
    case ALTER_COLUMNS:
        return read_by_name(yaml, entry, key, &manifest->alter_columns, err);
    case ALTER_IF:
        return read_one_text(yaml, entry, &manifest->alter_if, err);
    case NODE_WAVES:
        return tw_yaml_text(yaml, entry, &manifest->wave_column, err);
    case MISSING_CODES:
    case DERIVE:
        return read_by_name(yaml, entry, key, key == DERIVE ? &manifest->derive : &manifest->missing, err);
    case SUBSET:
    case GROUP_BY:
        return read_one_text(yaml, entry, key == SUBSET ? &manifest->subset : &manifest->group_by, err);
    default:
        return read_by_name(yaml, entry, key, key == BEHAVIORS ? &manifest->behaviors : &manifest->changing,
                            err);
    }
}

/* A manifest is of groups, of an egocentric sample or of nodes, and takes no key of another kind. */
static tw_status check_belongs(const tw_manifest *manifest, const tw_yaml_entry *entry, int key,
                               tw_error *err)
{
    if (manifest->groups.list.count > 0 && key > GROUPS) {
        return tw_fail_at(err, manifest->path, entry->line,
                          "%s cannot go with groups. Put it in the manifest of each group.", entry->key);
    }
    if (manifest->egos != NULL && key > SUBSET) {
        return tw_fail_at(err, manifest->path, entry->line,
                          "%s cannot go with egos. An egocentric sample has egos, alters or alter_columns, "
                          "alter_if, weight, id, missing, derive and subset.",
                          entry->key);
    }
    const bool has_table = manifest->nodes != NULL || manifest->egos != NULL ||
                           (manifest->attributes.count > 0 && key != NODE_WAVES);
    if (key >= MISSING_CODES && key <= NODE_WAVES && !has_table) {
        return tw_fail_at(err, manifest->path, entry->line,
                          "%s works on a node table, so it needs nodes: FILE.", entry->key);
    }
    if (key >= EGOS && key <= WEIGHT &&
        (manifest->egos == NULL || (manifest->alters != NULL) == (manifest->alter_columns.count > 0))) {
        return tw_fail_at(err, manifest->path, entry->line,
                          "%s is for an egocentric sample, which needs both egos: FILE and alters: FILE; or, "
                          "if the partners are in the egos' rows, alter_columns in place of alters.",
                          entry->key);
    }
    return TW_OK;
}

tw_status tw_manifest_read(tw_arena *arena, const char *path, const char *text, tw_manifest *out,
                           tw_error *err)
{
    tw_status status = TW_OK;
    tw_yaml yaml = {0};
    tw_manifest manifest = {.path = path};
    tw_yaml_entry root;
    int *keys = NULL;
    tw_yaml_entry *entries = NULL;
    size_t count = 0;
    TW_TRY(text != NULL ? tw_yaml_open_text(arena, path, text, &yaml, &root, err)
                        : tw_yaml_open(arena, path, &yaml, &root, err));
    TW_TRY(read_entries(&yaml, &root, &entries, &count, err));
    TW_TRY(TW_NEW(arena, keys, count));
    for (size_t k = 0; k < count; k++) {
        TW_TRY(look_up(&yaml, &top_keys, entries[k].key, entries[k].line, &keys[k], err));
        TW_TRY(read_top_key(&yaml, &entries[k], keys[k], &manifest, err));
    }
    for (size_t k = 0; k < count; k++) {
        TW_TRY(check_belongs(&manifest, &entries[k], keys[k], err));
    }
    if (manifest.nodes == NULL && manifest.egos == NULL && manifest.groups.list.count == 0 &&
        (manifest.network_count + manifest.attributes.count == 0 || manifest.id != NULL)) {
        TW_TRY(tw_fail(err, TW_BAD_INPUT, "%s needs nodes: FILE, since it has %s.", path,
                       manifest.id != NULL ? "an id" : "no networks"));
    }
    *out = manifest;
done:
    tw_yaml_close(&yaml);
    return status;
}
