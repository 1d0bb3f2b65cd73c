#include "io/yaml_file.h"

#include <string.h>
#include <sys/stat.h>

#include "base/index.h"
#include "io/cell.h"

enum { MOST_BYTES = 8000000, DEEPEST = 16, MOST_ANCHORS = 100 };

static tw_status syntax_error(const char *path, const yaml_parser_t *parser, tw_error *err)
{
    if (parser->error == YAML_MEMORY_ERROR) {
        return TW_NO_MEMORY;
    }
    return tw_fail_at(
        err, path, parser->problem_mark.line + 1,
        "this is not valid YAML: %s. Indent with spaces, not tabs, and put quotes round text that "
        "holds a colon.",
        parser->problem != NULL ? parser->problem : "unreadable");
}

static bool has_anchor(const yaml_event_t *event)
{
    return event->type == YAML_ALIAS_EVENT ||
           (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);
}

/* libyaml's loader takes time quadratic in depth and anchors, and would pass over a second document. */
static tw_status check_limits(const char *path, yaml_parser_t *parser, tw_error *err)
{
    int depth = 0;
    int anchors = 0;
    int documents = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return syntax_error(path, parser, err);
        }
        const size_t line = event.start_mark.line + 1;
        type = event.type;
        anchors += has_anchor(&event);
        const yaml_char_t *tag = type == YAML_SCALAR_EVENT ? event.data.scalar.tag : NULL;
        const bool loses_not = tag != NULL && tag[0] == '!'; /* YAML would drop it, as a tag */
        yaml_event_delete(&event);
        if (loses_not) {
            return tw_fail_at(err, path, line, "put quotes around an expression that starts with '!'.");
        }
        depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > DEEPEST || anchors > MOST_ANCHORS) {
            return tw_fail_at(err, path, line,
                              "over the limit of %d levels of nesting or %d anchors and aliases.", DEEPEST,
                              MOST_ANCHORS);
        }
        if (documents > 1) {
            return tw_fail_at(err, path, line, "a second document starts here. Take out the --- line.");
        }
    }
    return TW_OK;
}

static tw_status parse(tw_yaml *yaml, const char *text, size_t length, bool load, tw_error *err)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return TW_NO_MEMORY;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    tw_status status = TW_OK;
    if (load) {
        yaml->loaded = yaml_parser_load(&parser, &yaml->document);
        status = yaml->loaded ? TW_OK : syntax_error(yaml->path, &parser, err);
    } else {
        status = check_limits(yaml->path, &parser, err);
    }
    yaml_parser_delete(&parser);
    return status;
}

static tw_status check_length(const char *path, size_t length, tw_error *err)
{
    return length <= MOST_BYTES
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT,
                         "%s is over the limit of 8 MB for YAML. Data go in tables, which it names.", path);
}

tw_status tw_yaml_open(tw_arena *arena, const char *path, tw_yaml *yaml, tw_yaml_entry *root, tw_error *err)
{
    char *text = NULL;
    size_t length = 0;
    struct stat info;
    TW_CHECK(stat(path, &info) == 0 ? check_length(path, (size_t)info.st_size, err) : TW_OK);
    TW_CHECK(tw_text_file_read(arena, path, &text, &length, err));
    return tw_yaml_open_text(arena, path, text, yaml, root, err);
}

tw_status tw_yaml_open_text(tw_arena *arena, const char *path, const char *text, tw_yaml *yaml,
                            tw_yaml_entry *root, tw_error *err)
{
    const size_t length = strlen(text);
    *yaml = (tw_yaml){.path = path, .arena = arena};
    TW_CHECK(check_length(path, length, err));
    TW_CHECK(parse(yaml, text, length, false, err));
    TW_CHECK(parse(yaml, text, length, true, err));
    *root =
        (tw_yaml_entry){.key = "the file", .line = 1, .value = yaml_document_get_root_node(&yaml->document)};
    return root->value != NULL ? TW_OK : tw_fail(err, TW_BAD_INPUT, "%s is empty.", path);
}

void tw_yaml_close(tw_yaml *yaml)
{
    if (yaml->loaded) {
        yaml_document_delete(&yaml->document);
    }
    yaml->loaded = false;
}

bool tw_yaml_is_empty(const tw_yaml_entry *entry)
{
    const yaml_node_t *node = entry->value;
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           tw_is_one_of((const char *)node->data.scalar.value, " ~ null ");
}

tw_status tw_yaml_text(tw_yaml *yaml, const tw_yaml_entry *entry, const char **out, tw_error *err)
{
    if (entry->value->type != YAML_SCALAR_NODE || tw_yaml_is_empty(entry)) {
        return tw_fail_at(err, yaml->path, entry->line, "%s needs one plain value.", entry->key);
    }
    const char *text = (const char *)entry->value->data.scalar.value;
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == '\n') {
        length--;
    }
    return tw_printf(yaml->arena, out, "%.*s", (int)length, text);
}

tw_status tw_yaml_texts(tw_yaml *yaml, const tw_yaml_entry *entry, tw_words *out, tw_error *err)
{
    const yaml_node_t *node = entry->value;
    const bool list = node->type == YAML_SEQUENCE_NODE;
    out->count = list ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start) : 1;
    TW_CHECK(TW_NEW(yaml->arena, out->items, out->count));
    for (size_t k = 0; k < out->count; k++) {
        tw_yaml_entry item = *entry;
        item.value =
            list ? yaml_document_get_node(&yaml->document, node->data.sequence.items.start[k]) : node;
        if (item.value->type != YAML_SCALAR_NODE || tw_yaml_is_empty(&item)) {
            return tw_fail_at(err, yaml->path, entry->line, "%s needs a list of plain values, as in [a, b].",
                              entry->key);
        }
        TW_CHECK(tw_yaml_text(yaml, &item, &out->items[k], err));
    }
    return TW_OK;
}

tw_status tw_yaml_entries(tw_yaml *yaml, const tw_yaml_entry *entry, tw_yaml_entry **out, size_t *count,
                          tw_error *err)
{
    const yaml_node_t *node = entry->value;
    if (node->type != YAML_MAPPING_NODE) {
        return tw_fail_at(err, yaml->path, entry->line, "%s needs lines of the form 'name: value'.",
                          entry->key);
    }
    const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
    tw_index seen = {.arena = yaml->arena};
    tw_yaml_entry *entries = NULL;
    *count = (size_t)(node->data.mapping.pairs.top - pairs);
    TW_CHECK(TW_NEW(yaml->arena, entries, *count));
    for (size_t k = 0; k < *count; k++) {
        const yaml_node_t *key = yaml_document_get_node(&yaml->document, pairs[k].key);
        size_t first = 0;
        entries[k] = (tw_yaml_entry){.key = "a key", .line = key->start_mark.line + 1, .value = key};
        TW_CHECK(tw_yaml_text(yaml, &entries[k], &entries[k].key, err));
        TW_CHECK(tw_index_add(&seen, entries[k].key, strlen(entries[k].key), &first));
        if (first != k) {
            return tw_fail_at(err, yaml->path, entries[k].line,
                              "the key '%s' is repeated from line %zu. Keep one.", entries[k].key,
                              entries[first].line);
        }
        entries[k].value = yaml_document_get_node(&yaml->document, pairs[k].value);
    }
    *out = entries;
    return TW_OK;
}

void tw_yaml_add_text(tw_text *out, const char *before, const char *text, const char *after)
{
    tw_text_printf(out, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        /* U+0080 to U+009F are control characters too, and are escaped by their second byte. */
        const bool upper_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        at += upper_control;
        if (upper_control || *at < ' ' || *at == 0x7F || *at == '"' || *at == '\\') {
            tw_text_printf(out, "\\x%02X", *at);
        } else {
            tw_text_add_bytes(out, (const char *)at, 1);
        }
    }
    tw_text_printf(out, "\"%s", after);
}
