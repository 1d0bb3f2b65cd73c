/* A YAML file of known keys, with errors that give the line. */
#ifndef TW_IO_YAML_FILE_H
#define TW_IO_YAML_FILE_H

#include <yaml.h>

#include "io/cell.h"
#include "io/text_file.h"

typedef struct {
    const char *path;
    tw_arena *arena; /* of the strings given out */
    yaml_document_t document;
    bool loaded;
} tw_yaml;

typedef struct {
    const char *key;
    size_t line;
    const yaml_node_t *value;
} tw_yaml_entry;

/* `root` stands for the whole document. Close the file, from {0}, whether or not this succeeds. */
tw_status tw_yaml_open(tw_arena *arena, const char *path, tw_yaml *yaml, tw_yaml_entry *root, tw_error *err);
tw_status tw_yaml_open_text(tw_arena *arena, const char *path, const char *text, tw_yaml *yaml,
                            tw_yaml_entry *root, tw_error *err);
void tw_yaml_close(tw_yaml *yaml);

/* Each reads an entry's value, and refuses one of another kind. Keys must differ. A single text serves as
 * a list of one. */
tw_status tw_yaml_entries(tw_yaml *yaml, const tw_yaml_entry *entry, tw_yaml_entry **out, size_t *count,
                          tw_error *err);
tw_status tw_yaml_text(tw_yaml *yaml, const tw_yaml_entry *entry, const char **out, tw_error *err);
tw_status tw_yaml_texts(tw_yaml *yaml, const tw_yaml_entry *entry, tw_words *out, tw_error *err);

/* Whether nothing follows the key. */
bool tw_yaml_is_empty(const tw_yaml_entry *entry);

/* In double quotes, so that no text can be taken for YAML. */
void tw_yaml_add_text(tw_text *out, const char *before, const char *text, const char *after);

#endif
