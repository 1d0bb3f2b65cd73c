/* The manifest of files whose roles are settled. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "import/import.h"
#include "io/file.h"
#include "io/formats.h"
#include "io/records.h"
#include "io/yaml_file.h"

typedef struct {
    const tw_import *import;
    tw_text text;
    tw_index names; /* given out so far */
    size_t waves;
    tw_error *err;
} drafter;

/* Without quotes where it needs none, since people edit it. */
static void add_word(drafter *d, const char *before, const char *word, const char *after)
{
    bool plain = word[0] != '\0' && !tw_is_one_of(word, "null - ");
    for (const char *at = word; *at != '\0'; at++) {
        plain &= isalnum((unsigned char)*at) || strchr("_./-", *at) != NULL;
    }
    if (plain) {
        tw_text_printf(&d->text, "%s%s%s", before, word, after);
    } else {
        tw_yaml_add_text(&d->text, before, word, after);
    }
}

static void add_words(drafter *d, const char *before, tw_words words, const char *after)
{
    tw_text_printf(&d->text, "%s[", before);
    for (size_t k = 0; k < words.count; k++) {
        add_word(d, k > 0 ? ", " : "", words.items[k], "");
    }
    tw_text_printf(&d->text, "]%s", after);
}

static void add_family(drafter *d, const tw_imported *file, const tw_family *family)
{
    for (size_t k = 0; k < family->count; k++) {
        add_word(d, k > 0 ? ", " : "[", tw_imported_heading(file, family->columns[k]),
                 k + 1 < family->count ? "" : "]\n");
    }
}

static tw_status resolve_folder(tw_arena *arena, const char *file, const char **out, tw_error *err)
{
    char resolved[PATH_MAX];
    TW_CHECK(tw_path_beside(arena, file, ".", out));
    if (realpath(*out, resolved) == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "Cannot find the folder of '%s'.", file);
    }
    return tw_printf(arena, out, "%s%s", resolved, resolved[1] != '\0' ? "/" : "");
}

tw_status tw_drafted_path(const tw_import *import, const char *path, const char **out, tw_error *err)
{
    tw_text relative = {.arena = import->arena};
    const char *file = NULL;
    const char *part = NULL;
    const char *home = NULL;
    const char *folder = NULL;
    size_t shared = 0;
    TW_CHECK(tw_path_split(relative.arena, path, &file, &part));
    TW_CHECK(resolve_folder(relative.arena, import->manifest, &home, err));
    TW_CHECK(resolve_folder(relative.arena, file, &folder, err));
    for (size_t k = 1; home[k] != '\0' && home[k] == folder[k]; k++) {
        shared = home[k] == '/' ? k + 1 : shared;
    }
    for (size_t k = shared; shared > 0 && home[k] != '\0'; k++) {
        tw_text_add(&relative, home[k] == '/' ? "../" : "");
    }
    tw_text_printf(&relative, "%s%s", folder + shared, path + (tw_path_name(file) - file));
    return tw_text_finish(&relative, out);
}

static tw_status add_path(drafter *d, const char *before, const char *path, const char *after)
{
    TW_CHECK(tw_drafted_path(d->import, path, &path, d->err));
    add_word(d, before, path, after);
    return TW_OK;
}

/* A name that a formula can hold, and that nothing else here has. */
static tw_status add_name(drafter *d, const char *wanted, size_t length, const char *after)
{
    tw_text name = {.arena = d->import->arena};
    for (size_t k = 0; k < length; k++) {
        if (isalpha((unsigned char)wanted[k]) || (name.length > 0 && isdigit((unsigned char)wanted[k]))) {
            tw_text_add(&name, name.length > 0 && !isalnum((unsigned char)wanted[k - 1]) ? "_" : "");
            tw_text_add_bytes(&name, wanted + k, 1);
        }
    }
    tw_text_add(&name, name.length < 2 ? (name.length = 0, "ties") : "");
    const size_t stem = name.length;
    const size_t known = d->names.count;
    for (size_t number = 0, copy = 2;; copy++) {
        TW_CHECK(tw_text_finish(&name, &wanted));
        TW_CHECK(tw_index_add(&d->names, wanted, name.length, &number));
        if (number == known) {
            add_word(d, "  ", wanted, after);
            return TW_OK;
        }
        name.length = stem;
        tw_text_printf(&name, "_%zu", copy);
    }
}

/* After its sheet, or else the file; without the number of its wave, if it has one. */
static tw_status add_name_of(drafter *d, const tw_imported *file, bool of_waves, const char *after)
{
    const char *path = NULL;
    const char *part = NULL;
    TW_CHECK(tw_path_split(d->import->arena, file->path, &path, &part));
    const char *name = part != NULL ? part : tw_path_name(path);
    size_t length = strlen(name) - (part != NULL ? 0 : strlen(tw_path_extension(name)));
    while (of_waves && length > 0 && isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    return add_name(d, name, length, after);
}

static tw_status add_paths(drafter *d, const char *before, tw_words paths, const char *what)
{
    for (size_t k = 0; k < paths.count; k++) {
        TW_CHECK(add_path(d, k > 0 ? ", " : before, paths.items[k], ""));
    }
    tw_text_printf(&d->text, "]%s%s\n", paths.count > 1 ? "  # taken as " : "", paths.count > 1 ? what : "");
    return TW_OK;
}

/* What the user has said of a key; or else, as a comment, the codes that it may be for. */
static void add_codes(drafter *d, const char *key, tw_words given, tw_words codes, const char *meaning)
{
    if (given.count > 0 || codes.count > 0) {
        tw_text_printf(&d->text, "    %s%s: ", given.count > 0 ? "" : "# ", key);
        add_words(d, "", given.count > 0 ? given : codes, "");
        tw_text_printf(&d->text, "  # those that mean %s\n", meaning);
    }
}

static tw_status suggest_condition(drafter *d, const tw_imported *file)
{
    const char *column = file->role == TW_ROLE_EDGES && file->header
                             ? tw_imported_heading(file, tw_imported_value_column(file))
                             : "value";
    const char *condition = NULL;
    TW_CHECK(tw_printf(d->import->arena, &condition,
                       strpbrk(column, " -()") != NULL ? "`%s` >= 1" : "%s >= 1", column));
    add_word(d, "    # tie_if: ", condition, "  # if they are ratings or weights\n");
    return TW_OK;
}

static tw_status add_layout(drafter *d, const tw_imported *file, const tw_family *family)
{
    tw_words codes;
    TW_CHECK(tw_unexplained_codes(d->import, file, family, &codes));
    const bool siena = d->import->tie_if == NULL && tw_take_structural_codes(file, &codes);
    tw_text_printf(&d->text, "    layout: %s\n",
                   siena ? "siena  # 10 and 11 are structural zeros and ones" : tw_role_word(file->role));
    if (family != NULL) {
        tw_text_add(&d->text, "    columns: ");
        add_family(d, file, family);
    }
    if (file->wave != TW_NOT_FOUND && (file->role == TW_ROLE_EDGES || (family != NULL && file->ids_repeat))) {
        add_word(d, "    wave_column: ", tw_imported_heading(file, file->wave), "\n");
    }
    if (file->role == TW_ROLE_SPELLS) {
        return TW_OK;
    }
    add_codes(d, "missing", d->import->missing, codes, "a missing answer");
    if (file->role != TW_ROLE_MATRIX) {
        add_codes(d, "ignore", d->import->ignore, family != NULL ? codes : (tw_words){0},
                  "someone outside the node table");
    }
    const bool rated = family == NULL && !siena && codes.count > 0;
    return rated && d->import->tie_if == NULL ? suggest_condition(d, file) : TW_OK;
}

static tw_status add_network(drafter *d, const tw_imported *file, const tw_family *family, tw_words waves)
{
    static const char *const directions[] = {"# directed: true  # or false; left out, the ties decide",
                                             "directed: true", "directed: false"};
    const tw_direction stated = d->import->direction;
    TW_CHECK(family != NULL ? add_name(d, family->name, strlen(family->name), ":\n")
                            : add_name_of(d, file, waves.count > 1, ":\n"));
    TW_CHECK(add_paths(d, "    files: [", waves, "waves, by the numbers in their names"));
    TW_CHECK(file->role != TW_ROLE_GRAPH ? add_layout(d, file, family) : TW_OK);
    if (family == NULL && file->role != TW_ROLE_SPELLS && d->import->tie_if != NULL) {
        add_word(d, "    tie_if: ", d->import->tie_if, "\n");
    }
    d->waves = waves.count > d->waves ? waves.count : d->waves;
    if (file->second_mode != NULL) {
        return add_path(d, "    second_mode: ", file->second_mode->path, "\n");
    }
    tw_text_printf(&d->text, "    %s\n",
                   directions[family != NULL && stated == TW_DIRECTION_UNSTATED ? TW_DIRECTED : stated]);
    return TW_OK;
}

static tw_status add_entries(drafter *d, const tw_imported *file, const char **heading)
{
    tw_words waves = {(const char *[]){file->path}, 1};
    TW_CHECK(file->role != TW_ROLE_ATTRIBUTES ? tw_imported_waves(d->import, file, &waves, d->err) : TW_OK);
    if (waves.count == 0) {
        return TW_OK;
    }
    tw_text_add(&d->text, *heading);
    *heading = "";
    if (!tw_role_has_ties(file->role)) {
        TW_CHECK(add_name_of(d, file, waves.count > 1, ": "));
        return file->role == TW_ROLE_DYADIC ? add_paths(d, "[", waves, "periods")
                                            : add_path(d, "", file->path, "\n");
    }
    for (size_t k = 0; file->role == TW_ROLE_NOMINATIONS && k < file->family_count; k++) {
        TW_CHECK(file->families[k].chosen ? add_network(d, file, &file->families[k], waves) : TW_OK);
    }
    return file->role != TW_ROLE_NOMINATIONS ? add_network(d, file, NULL, waves) : TW_OK;
}

/* Of the files from the first role to the last. */
static tw_status add_section(drafter *d, const char *heading, tw_role first, tw_role last)
{
    for (const tw_imported *file = d->import->files; file < d->import->files + d->import->count; file++) {
        TW_CHECK(file->role >= first && file->role <= last ? add_entries(d, file, &heading) : TW_OK);
    }
    return TW_OK;
}

/* Whether some id is in two groups. */
static bool needs_groups(const tw_imported *file)
{
    return file->ids_repeat && file->group != TW_NOT_FOUND && file->wave == TW_NOT_FOUND;
}

static tw_status add_nodes(drafter *d, const tw_imported *file)
{
    const bool egos = file->role == TW_ROLE_EGOS;
    const char *id = file->header ? tw_imported_heading(file, file->id) : "";
    const size_t weight =
        tw_sheet_find_heading(&file->sheet, "weight wt wgt weights sampling_weight pweight ");
    TW_CHECK(add_path(d, egos ? "egos: " : "nodes: ", file->path, "\n"));
    if (id[0] != '\0') {
        add_word(d, "id: ", id, "\n");
    }
    if (egos && weight != TW_NOT_FOUND) {
        add_word(d, "weight: ", tw_imported_heading(file, weight), "  # taken as the sampling weights\n");
    }
    if (!egos && file->ids_repeat && file->wave != TW_NOT_FOUND) {
        add_word(d, "wave_column: ", tw_imported_heading(file, file->wave), "\n");
    }
    if (!egos && file->group != TW_NOT_FOUND) {
        add_word(d,
                 needs_groups(file) ? "group_by: " : "# group_by: ", tw_imported_heading(file, file->group),
                 needs_groups(file) ? "  # the ids repeat\n" : "  # if these are independent groups\n");
    }
    const char *heading = "alter_columns:  # those that every partner has; the rest stay with the egos\n";
    for (size_t k = 0; egos && d->import->count == 1 && k < file->family_count; k++) {
        if (file->families[k].chosen) {
            tw_text_add(&d->text, heading);
            heading = "";
            add_word(d, "  ", file->families[k].name, ": ");
            add_family(d, file, &file->families[k]);
        }
    }
    return TW_OK;
}

static void suggest_behaviors(drafter *d, const tw_imported *file)
{
    const char *heading = "# behaviors:  # to model their change; or changing:, for covariates\n";
    for (size_t k = 0; d->waves > 1 && k < file->family_count; k++) {
        if (!file->families[k].chosen && file->families[k].count == d->waves) {
            tw_text_add(&d->text, heading);
            heading = "";
            add_word(d, "#   ", file->families[k].name, ": ");
            add_family(d, file, &file->families[k]);
        }
    }
}

tw_status tw_import_draft(const tw_import *import, const char **out, tw_error *err)
{
    drafter d = {.import = import, .text.arena = import->arena, .names.arena = import->arena, .err = err};
    tw_text_add(&d.text, "# A first manifest, from `tiewise import`. Take the # off a line that applies.\n"
                         "title:\ncredit:\n");
    if (import->encoding != NULL) {
        add_word(&d, "encoding: ", import->encoding, "\n");
    }
    TW_CHECK(import->nodes != NULL ? add_nodes(&d, import->nodes) : TW_OK);
    TW_CHECK(add_section(&d, "attributes:\n", TW_ROLE_ATTRIBUTES, TW_ROLE_ATTRIBUTES));
    TW_CHECK(add_section(&d, "networks:\n", TW_ROLE_EDGES, TW_ROLE_GRAPH));
    TW_CHECK(add_section(&d, "dyadic:\n", TW_ROLE_DYADIC, TW_ROLE_DYADIC));
    for (const tw_imported *file = import->files; file < import->files + import->count; file++) {
        if (file->role == TW_ROLE_PRESENCE || file->role == TW_ROLE_ALTERS) {
            TW_CHECK(
                add_path(&d, file->role == TW_ROLE_ALTERS ? "alters: " : "presence: ", file->path, "\n"));
        }
    }
    if (import->nodes != NULL) {
        suggest_behaviors(&d, import->nodes);
    }
    return tw_text_finish(&d.text, out);
}
