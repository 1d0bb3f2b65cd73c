/* import: what some files hold, and a first manifest for them. */
#include "import/import.h"

#include <string.h>
#include <strings.h>

#include "commands/command.h"
#include "io/file.h"
#include "io/formats.h"
#include "io/input.h"
#include "io/xlsx.h"
#include "report/text.h"

typedef struct {
    tw_strings role;
    bool directed, undirected;
    tw_strings missing, ignore;
    const char *tie_if, *encoding;
} options;

static const tw_option OPTIONS[] = {
    {TW_FIELD(options, role), .type = TW_OPTION_REPEATED, .value = "FILE=ROLE",
     .doc = "What a file is, where its contents do not tell: edges, matrix, spells, nominations, nodes, "
            "second_mode, attributes, dyadic, presence, egos or alters. Repeat it for each."},
    {TW_FIELD(options, directed), .type = TW_OPTION_FLAG, .doc = "The networks are directed."},
    {TW_FIELD(options, undirected), .type = TW_OPTION_FLAG, .doc = "The networks are undirected."},
    {TW_FIELD(options, missing), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "Codes among the ties or nominations that mean a missing answer."},
    {TW_FIELD(options, ignore), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "Codes for someone outside the node table, whose ties are dropped."},
    {TW_FIELD(options, tie_if), .type = TW_OPTION_STRING, .value = "CONDITION",
     .doc = "Which ratings or weights are ties, as in \"value >= 2\"."},
    {TW_FIELD(options, encoding), .type = TW_OPTION_STRING, .value = "NAME",
     .doc = "The encoding of the text files, such as windows-1252. By default, UTF-8."},
    {0},
};

static tw_status add_file(tw_import *import, const char *path, tw_error *err)
{
    for (size_t f = 0; f < import->count; f++) {
        if (strcmp(import->files[f].path, path) == 0 || tw_same_file(import->files[f].path, path)) {
            return tw_fail(err, TW_BAD_INPUT, "%s is named twice. Name each file once.", path);
        }
    }
    if (import->count == TW_MOST_IMPORTED) {
        return tw_fail(err, TW_BAD_INPUT,
                       "That is over the limit of %d files and sheets. Import a few, and add the others to "
                       "the manifest.",
                       TW_MOST_IMPORTED);
    }
    import->files[import->count++].path = path;
    return TW_OK;
}

static bool is_for_readers(const char *sheet)
{
    return tw_is_one_of(sheet, "notes note readme about instructions codebook legend ") ||
           strcasecmp(sheet, "read me") == 0;
}

/* A workbook stands for all its sheets that hold data. */
static tw_status add_named(tw_import *import, const char *path, tw_run *run, tw_error *err)
{
    tw_words sheets = {0};
    const size_t before = import->count;
    const bool whole = tw_path_before_part(path) == strlen(path);
    if ((whole && !tw_path_exists(path)) || tw_path_is_folder(path)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "There is no file '%s'. Name the files themselves, as in survey/*.csv.", path);
    }
    if (tw_is_one_of(tw_path_extension(path), ".yaml .yml ")) {
        return tw_fail(err, TW_BAD_INPUT, "%s is a manifest already. Name only the files of data.", path);
    }
    TW_CHECK(whole && tw_format_of(path) == TW_FORMAT_XLSX
                 ? tw_xlsx_sheet_names(import->arena, path, run, &sheets, err)
                 : TW_OK);
    for (size_t k = 0; sheets.count > 1 && k < sheets.count; k++) {
        const char *sheet = NULL;
        TW_CHECK(tw_printf(import->arena, &sheet, "%s#%s", path, sheets.items[k]));
        if (is_for_readers(sheets.items[k])) {
            tw_run_message(run, "%s is left out, as notes. If it holds data, name each sheet.", sheet);
            continue;
        }
        tw_arena scratch = {0};
        tw_sheet cells = {0};
        const tw_status status = tw_xlsx_read(&scratch, sheet, run, &cells, err);
        tw_arena_free(&scratch);
        TW_CHECK(status == TW_OK && cells.count > 0 ? add_file(import, sheet, err) : status);
    }
    return import->count > before ? TW_OK : add_file(import, path, err);
}

static tw_status state_role(tw_import *import, const char *setting, tw_error *err)
{
    const char *equals = strrchr(setting, '=');
    tw_imported *file = NULL;
    for (size_t f = 0; equals != NULL && f < import->count; f++) {
        const char *path = import->files[f].path;
        const size_t length = (size_t)(equals - setting);
        file = strlen(path) == length && strncmp(path, setting, length) == 0 ? &import->files[f] : file;
    }
    if (file == NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--role %s must name one of the files as it was given, as in %s=nodes.", setting,
                       import->files[0].path);
    }
    tw_nearest nearest = {.typed = equals + 1};
    for (file->role = TW_ROLE_EDGES; file->role < TW_ROLES; file->role++) {
        file->stated = strcmp(tw_role_word(file->role), equals + 1) == 0;
        if (file->stated) {
            return TW_OK;
        }
        tw_nearest_offer(&nearest, tw_role_word(file->role));
    }
    tw_error_set(err, "There is no role '%s'; `tiewise import --help` lists them.", equals + 1);
    (void)tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static tw_status look_at_files(const tw_request *request, tw_import *import, tw_error *err)
{
    const options *given = request->options;
    TW_CHECK(TW_NEW(request->arena, import->files, TW_MOST_IMPORTED));
    for (size_t k = 0; k < request->arguments.count; k++) {
        TW_CHECK(add_named(import, request->arguments.items[k], request->run, err));
    }
    for (size_t k = 0; k < given->role.count; k++) {
        TW_CHECK(state_role(import, given->role.items[k], err));
    }
    /* Loading the draft says the same things again. */
    tw_run *run = request->run;
    const tw_callbacks callbacks = run->callbacks;
    tw_status status = TW_OK;
    run->callbacks.message = NULL;
    for (size_t f = 0; status == TW_OK && f < import->count; f++) {
        status = tw_imported_open(import, &import->files[f], run, err);
    }
    run->callbacks = callbacks;
    TW_CHECK(status);
    return tw_import_settle(import, err);
}

static tw_status list_files(const tw_import *import, tw_run *run, tw_result *result)
{
    static const tw_heading headings[] = {
        {"file", TW_TEXT}, {"role", TW_TEXT}, {"rows", TW_INTEGER}, {"columns", TW_INTEGER}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "files", import->count, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t f = 0; f < import->count; f++) {
        const tw_imported *file = &import->files[f];
        TW_CHECK(tw_printf(&result->arena, &table->columns[0].texts[f], "%s", file->path));
        table->columns[1].texts[f] = tw_role_word(file->role);
        if (file->role != TW_ROLE_GRAPH) {
            tw_table_set_row(
                table, f, (double[]){(double)(file->sheet.count - file->header), (double)file->sheet.width});
        }
        tw_run_message(run, "Read %s, which %s %s.", file->path, file->stated ? "is" : "looks like",
                       tw_role_phrase(file->role));
    }
    return tw_result_add_text(result, "manifest", import->manifest);
}

/* Under the names that the draft gives their files, so that those need not be read again. */
static tw_status hold_sheets(const tw_import *import, tw_held **first, tw_error *err)
{
    for (tw_imported *file = import->files; file < import->files + import->count; file++) {
        const char *name = NULL;
        tw_held *held = NULL;
        TW_CHECK(tw_drafted_path(import, file->path, &name, err));
        TW_CHECK(tw_path_beside(import->arena, import->manifest, name, &name));
        if (file->sheet.reusable && tw_same_file(name, file->path)) {
            TW_CHECK(TW_NEW(import->arena, held, 1));
            file->sheet.path = name;
            *held = (tw_held){.next = *first, .name = name, .kind = TW_HELD_SHEET, .sheet = &file->sheet};
            *first = held;
        }
    }
    return TW_OK;
}

/* A draft that does not load is still what the user needs, to answer in; but it replaces no file. */
static tw_status try_loading(const tw_request *request, const tw_import *import, const char *text,
                             tw_error *err)
{
    tw_run *run = request->run;
    tw_held *const before = run->held;
    const char *path = import->manifest;
    tw_held draft = {.next = run->held, .name = path, .kind = TW_HELD_MANIFEST, .manifest = text};
    const tw_data *data = NULL;
    TW_CHECK(hold_sheets(import, &draft.next, err));
    run->held = &draft;
    const tw_status status = tw_data_read(request->arena, &(tw_data_source){.name = path}, run, &data, err);
    run->held = before;
    if (status != TW_BAD_INPUT) {
        return status;
    }
    if (tw_path_exists(path)) {
        tw_error_append(err, "\n%s is as it was. For a draft in which to settle this, give --out a new name.",
                        path);
        return status;
    }
    TW_CHECK(tw_file_write(path, text, strlen(text), err));
    tw_error_append(
        err,
        "\nWrote the draft %s, which does not load yet. Settle this in it, or import again with --out %s "
        "and an option such as --missing, --ignore, --tie-if or --directed.",
        path, path);
    return status;
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    tw_import import = {.arena = request->arena,
                        .manifest = request->out != NULL ? request->out : "data.yaml",
                        .encoding = given->encoding,
                        .missing = {given->missing.items, given->missing.count},
                        .ignore = {given->ignore.items, given->ignore.count},
                        .tie_if = given->tie_if,
                        .direction = given->directed     ? TW_DIRECTED
                                     : given->undirected ? TW_UNDIRECTED
                                                         : TW_DIRECTION_UNSTATED};
    const char *text = NULL;
    if (given->directed && given->undirected) {
        return tw_fail(err, TW_BAD_INPUT, "Give --directed or --undirected, not both.");
    }
    if (request->out == NULL && tw_path_exists(import.manifest)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "There is a data.yaml here already. Name another manifest with --out, or replace it with "
            "--out data.yaml.");
    }
    request->run->encoding = given->encoding;
    TW_CHECK(look_at_files(request, &import, err));
    TW_CHECK(list_files(&import, request->run, result));
    TW_CHECK(tw_import_draft(&import, &text, err));
    TW_CHECK(try_loading(request, &import, text, err));
    TW_CHECK(tw_result_add_text(result, "text", text));
    return request->out != NULL ? tw_printf(&result->arena, &result->document, "%s", text)
                                : tw_file_write(import.manifest, text, strlen(text), err);
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    tw_text out = {.arena = arena};
    tw_text_printf(&out, "Wrote %s:\n\n%s\nEdit it as needed, then check it with `tiewise describe`.\n",
                   tw_result_get_text(result, "manifest"), tw_result_get_text(result, "text"));
    TW_CHECK(tw_text_finish(&out, text));
    tw_make_harmless(out.bytes);
    return TW_OK;
}

const tw_command tw_import_command = {
    .name = "import",
    .arguments = "FILE...",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .summary = "Look at some files, say what they hold, and write a manifest to edit.",
    .doc =
        "The manifest is data.yaml, unless --out names another. It is loaded once, to check it. What the "
        "files cannot tell, such as the meaning of a code, is refused with the cause, and the manifest has "
        "the likely answers as comments. The table `files` gives each file's role.",
    .example = "tiewise data flomarriage --folder flo && tiewise import flo/*.csv --out flo.yaml",
    .shared = TW_SAVES_DOCUMENT,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run,
    .show = show,
};
