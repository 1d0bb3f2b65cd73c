/* Finds the parts of a workbook: each names the next by a link in a file of relationships. */
#include "io/xlsx.h"

#include <string.h>
#include <strings.h>

#include "base/index.h"
#include "io/file.h"
#include "io/formats.h"

enum { MOST_NAMES_SHOWN = 12 };

typedef struct {
    const char *name, *member;
    bool hidden;
} tab;

typedef struct {
    tw_arena *arena;
    tw_xml_source archive;
    tw_xml_reader reader;
    const char *wanted;                  /* the sheet's name, or NULL */
    const char *main, *strings, *styles; /* members of the archive */
    const char *linker;                  /* the member whose links are being read */
    tw_index links;                      /* the ids of those to worksheets */
    const char **members;                /* where each leads */
    tab *tabs;
    size_t member_capacity, count, capacity;
    bool from_1904;
} workbook;

static tw_status open_link(void *context, const tw_element *element)
{
    workbook *book = context;
    const char *type = tw_path_name(tw_element_get(element, "Type", ""));
    const char *target = tw_element_get(element, "Target", "");
    const char *id = tw_element_get(element, "Id", "");
    const char **member = strcmp(type, "officeDocument") == 0  ? &book->main
                          : strcmp(type, "sharedStrings") == 0 ? &book->strings
                          : strcmp(type, "styles") == 0        ? &book->styles
                                                               : NULL;
    if (strcmp(type, "worksheet") == 0) {
        size_t number = 0;
        TW_CHECK(tw_index_add(&book->links, id, strlen(id), &number));
        TW_CHECK(TW_RESERVE(book->arena, book->members, book->member_capacity, number + 1));
        member = &book->members[number];
    }
    return member != NULL ? tw_path_beside(book->arena, target[0] == '/' ? "" : book->linker,
                                           target + (target[0] == '/'), member)
                          : TW_OK;
}

static tw_status open_in_main(void *context, const tw_element *element)
{
    workbook *book = context;
    if (tw_element_is(element, "workbookPr")) {
        book->from_1904 |= tw_is_one_of(tw_element_get(element, "date1904", "0"), "1 true ");
    }
    if (!tw_element_is(element, "sheet")) {
        return TW_OK;
    }
    const char *id = tw_element_get(element, "id", "");
    const size_t link = tw_index_find(&book->links, id, strlen(id));
    if (link == TW_NOT_FOUND) { /* a chart, or macros */
        return TW_OK;
    }
    TW_CHECK(TW_RESERVE(book->arena, book->tabs, book->capacity, book->count + 1));
    tab *added = &book->tabs[book->count++];
    added->member = book->members[link];
    added->hidden = strcmp(tw_element_get(element, "state", "visible"), "visible") != 0;
    return tw_printf(book->arena, &added->name, "%s", tw_element_get(element, "name", ""));
}

static tw_status read_member(workbook *book, const char *member,
                             tw_status (*open)(void *context, const tw_element *element))
{
    book->archive.member = member;
    book->reader.open = open;
    return tw_xml_read(&book->archive, &book->reader);
}

static tw_status read_links(workbook *book, const char *linker)
{
    const char *member = NULL;
    const char *name = tw_path_name(linker);
    book->linker = linker;
    TW_CHECK(tw_printf(book->arena, &member, "%.*s_rels/%s.rels", (int)(name - linker), linker, name));
    return read_member(book, member, open_link);
}

static tw_status open_workbook(tw_arena *arena, const char *path, tw_run *run, workbook *book, tw_error *err)
{
    char *bytes = NULL;
    *book = (workbook){.arena = arena,

                       .reader = {.run = run, .err = err, .context = book},
                       .links.arena = arena};
    TW_CHECK(tw_path_split(arena, path, &book->reader.path, &book->wanted));
    TW_CHECK(tw_file_read(arena, book->reader.path, &bytes, &book->archive.length, err));
    book->archive.bytes = bytes;
    TW_CHECK(read_links(book, ""));
    const char *main = book->main;
    TW_CHECK(main != NULL ? read_links(book, main) : TW_OK);
    TW_CHECK(main != NULL ? read_member(book, main, open_in_main) : TW_OK);
    return book->count > 0 ? TW_OK
                           : tw_fail(err, TW_BAD_INPUT, "%s has no worksheets. Save the data as xlsx or CSV.",
                                     book->reader.path);
}

static tw_status list_tabs(const workbook *book, const char **out)
{
    tw_text list = {.arena = book->arena};
    for (size_t k = 0; k < book->count && k < MOST_NAMES_SHOWN; k++) {
        tw_text_printf(&list, "%s'%.40s'", k > 0 ? ", " : "", book->tabs[k].name);
    }
    tw_text_add(&list, book->count > MOST_NAMES_SHOWN ? " and more" : "");
    return tw_text_finish(&list, out);
}

/* Excel ignores case in the names of sheets. */
static tw_status pick_tab(const workbook *book, const tab **out)
{
    const char *path = book->reader.path;
    const char *names = NULL;
    TW_CHECK(list_tabs(book, &names));
    for (*out = book->tabs; *out < book->tabs + book->count; ++*out) {
        if (book->wanted == NULL && !(*out)->hidden && book->count > 1) {
            tw_run_message(book->reader.run, "%s: read the sheet '%s' of %s. For another, give %s#NAME.",
                           path, (*out)->name, names, tw_path_name(path));
        }
        if (book->wanted != NULL ? strcasecmp((*out)->name, book->wanted) == 0 : !(*out)->hidden) {
            return TW_OK;
        }
    }
    return tw_fail(book->reader.err, TW_BAD_INPUT, "%s has no sheet '%s'. Name one of %s, as in %s#%s.", path,
                   book->wanted != NULL ? book->wanted : "", names, tw_path_name(path), book->tabs[0].name);
}

tw_status tw_xlsx_read(tw_arena *arena, const char *path, tw_run *run, tw_sheet *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    workbook book;
    const tab *picked = NULL;
    TW_TRY(open_workbook(&scratch, path, run, &book, err));
    TW_TRY(pick_tab(&book, &picked));
    tw_xml_source sources[] = {book.archive, book.archive, book.archive};
    sources[0].member = book.strings;
    sources[1].member = book.styles;
    sources[2].member = picked->member;
    const tw_xlsx_parts parts = {book.strings != NULL ? &sources[0] : NULL,
                                 book.styles != NULL ? &sources[1] : NULL, &sources[2], book.from_1904};
    TW_TRY(tw_xlsx_parse_cells(arena, path, &parts, run, out, err));
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_xlsx_sheet_names(tw_arena *arena, const char *path, tw_run *run, tw_words *out, tw_error *err)
{
    workbook book;
    TW_CHECK(open_workbook(arena, path, run, &book, err));
    *out = (tw_words){0};
    TW_CHECK(TW_NEW(arena, out->items, book.count));
    for (size_t k = 0; k < book.count; k++) {
        out->items[out->count] = book.tabs[k].name;
        out->count += !book.tabs[k].hidden;
    }
    return TW_OK;
}
