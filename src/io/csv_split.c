#include "io/csv_split.h"

#include <csv.h>
#include <limits.h>
#include <string.h>

#include "base/cpu.h"
#include "io/csv_text.h"

enum { CELL_BUFFER_STEP = 1 << 16, BYTES_A_SCAN = 2048 };

/* Cells are written over text that has been passed, so a sheet needs no second copy. */
typedef struct {
    tw_arena *arena;
    tw_sheet sheet;
    char *text;
    size_t used, cell_count, cell_capacity, row_capacity;
    tw_sheet_row row; /* the one being read */
    size_t extent;
    uint32_t line;
    tw_status status;
} builder;

/* The bytes of a space, no-break space or zero-width mark at the start of the text; else 0. */
static size_t space_length(const char *text, size_t length)
{
    if (*text == ' ' || *text == '\t' || *text == '\n') {
        return 1;
    }
    if ((unsigned char)*text < 0x80) {
        return 0;
    }
    if (length >= 2 && memcmp(text, "\xC2\xA0", 2) == 0) {
        return 2;
    }
    return length >= 3 && (memcmp(text, "\xE2\x80\x8B", 3) == 0 || memcmp(text, "\xEF\xBB\xBF", 3) == 0) ? 3
                                                                                                         : 0;
}

static const char *trim(const char *text, size_t *length)
{
    while (*length > 0 && space_length(text, *length) > 0) {
        const size_t space = space_length(text, *length);
        text += space;
        *length -= space;
    }
    size_t back = 1;
    while (back <= 3 && back <= *length) {
        if (space_length(text + *length - back, back) == back) {
            *length -= back;
            back = 1;
        } else if ((unsigned char)text[*length - back] < 0x80) {
            break;
        } else {
            back++;
        }
    }
    return text;
}

/* Ends it with a NUL, and returns its length. No-break spaces become plain ones, which they look like. */
static size_t copy_cell(char *cell, const char *text, size_t length)
{
    size_t used = 0;
    for (size_t k = 0; k < length; k++) {
        const bool no_break = text[k] == '\xC2' && k + 1 < length && text[k + 1] == '\xA0';
        cell[used++] = (char)(no_break ? ' ' : text[k]);
        k += no_break;
    }
    cell[used] = '\0';
    return used;
}

size_t tw_cell_tidy(char *cell, size_t length)
{
    length = tw_unify_line_ends(cell, length);
    const char *text = trim(cell, &length);
    return copy_cell(cell, text, length);
}

/* It lies in the text already. A `plain` cell is all visible ASCII, and so needs no tidying. */
TW_INLINE void keep_cell(builder *b, char *cell, size_t length, bool plain)
{
    if (plain) {
        cell[length] = '\0';
    } else {
        const char *text = trim(cell, &length);
        length = copy_cell(cell, text, length);
    }
    if (length > 0) {
        b->extent = b->cell_count - b->row.first + 1;
    }
    b->sheet.cells[b->cell_count++] =
        (uint32_t)(cell - b->text) + (cell[0] == '\'' && tw_csv_needs_guard(cell));
}

static void end_cell(void *bytes, size_t length, void *context)
{
    builder *b = context;
    if (b->status != TW_OK || (bytes == NULL && b->sheet.delimiter == ' ')) {
        return;
    }
    const char *text = bytes;
    b->status = TW_RESERVE(b->arena, b->sheet.cells, b->cell_capacity, b->cell_count + 1);
    if (b->status != TW_OK) {
        return;
    }
    char *cell = b->text + b->used;
    bool plain = true;
    for (size_t k = 0; text != NULL && k < length; k++) {
        plain &= (signed char)text[k] > ' ';
        b->line += text[k] == '\n';
        cell[k] = text[k];
    }
    keep_cell(b, cell, length, plain);
    b->used += length + 1;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    builder *b = context;
    const bool blank = b->extent == 0;
    if (blank) {
        b->cell_count = b->row.first;
    } else if (b->status == TW_OK) {
        b->status = TW_RESERVE(b->arena, b->sheet.rows, b->row_capacity, b->sheet.count + 2);
        if (b->status == TW_OK) {
            b->sheet.rows[b->sheet.count++] = b->row;
            b->sheet.rows[b->sheet.count].first = (uint32_t)b->cell_count;
        }
    }
    b->row = (tw_sheet_row){.first = (uint32_t)b->cell_count, .line = ++b->line, .after_blank = blank};
    b->extent = 0;
}

/* Lists the places of the bytes that are marked, without a branch for each. */
static size_t find_marked(const bool *marked, const char *text, size_t start, size_t end, uint32_t *places)
{
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t at = start; at < end; at++) {
        places[count] = (uint32_t)at;
        count += marked[(unsigned char)text[at]];
    }
    return count;
}

/* Cuts cells where they lie, several times faster than libcsv copies them. It stops at the first whose quotes
 * do more than enclose it, or else after the last whole line; `used` is then the start of what is left. */
static tw_status cut_simple_cells(builder *b, size_t length)
{
    char *const text = b->text;
    const char delimiter = b->sheet.delimiter;
    bool marked[UCHAR_MAX + 1];
    uint32_t places[BYTES_A_SCAN];
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        marked[byte] = byte <= ' ' || byte > SCHAR_MAX || byte == '"' || byte == delimiter;
    }
    while (length > 0 && text[length - 1] != '\n') {
        length--;
    }
    size_t quotes = 0;
    bool plain = true;
    for (size_t start = 0; delimiter != '"' && start < length; start += BYTES_A_SCAN) {
        const size_t end = length - start < BYTES_A_SCAN ? length : start + BYTES_A_SCAN;
        const size_t count = find_marked(marked, text, start, end, places);
        TW_CHECK(TW_RESERVE(b->arena, b->sheet.cells, b->cell_capacity, b->cell_count + count));
        for (const uint32_t *place = places; place < places + count; place++) {
            const char mark = text[*place];
            if (mark != delimiter && mark != '\n') {
                quotes += mark == '"';
                plain &= mark == '"';
                continue;
            }
            char *cell = text + b->used;
            const size_t size = *place - b->used;
            if (quotes > 0 && (quotes != 2 || cell[0] != '"' || cell[size - 1] != '"')) {
                return b->status;
            }
            b->used = *place + 1;
            if (size > 0 || delimiter != ' ') {
                keep_cell(b, cell + quotes / 2, size - quotes, plain);
            }
            if (mark == '\n') {
                end_row(mark, b);
            }
            quotes = 0;
            plain = true;
        }
    }
    return b->status;
}

static tw_status parse_the_rest(builder *b, size_t length, tw_error *err)
{
    enum { LENIENT = CSV_REPALL_NL | CSV_EMPTY_IS_NULL, STRICT = LENIENT | CSV_STRICT | CSV_STRICT_FINI };
    struct csv_parser parser;
    (void)csv_init(&parser, STRICT);
    csv_set_delim(&parser, (unsigned char)b->sheet.delimiter);
    csv_set_blk_size(&parser, CELL_BUFFER_STEP + length / 64);
    size_t at = b->used;
    at += csv_parse(&parser, b->text + at, length - at, end_cell, end_row, b);
    /* A quote within an unquoted cell is plain text. Any other stray quote could swallow whole rows. */
    while (at < length && csv_error(&parser) == CSV_EPARSE && !parser.quoted) {
        (void)csv_set_opts(&parser, LENIENT);
        at += csv_parse(&parser, b->text + at, 1, end_cell, end_row, b);
        (void)csv_set_opts(&parser, STRICT);
        at += csv_parse(&parser, b->text + at, length - at, end_cell, end_row, b);
    }
    const bool whole = at == length && csv_fini(&parser, end_cell, end_row, b) == 0;
    const int error = csv_error(&parser);
    csv_free(&parser);
    TW_CHECK(b->status);
    if (!whole && error == CSV_EPARSE) {
        return tw_fail_at(
            err, b->sheet.path, b->line,
            "a quote opens a cell and does not close it. Close it, and double any quote within it.");
    }
    return whole ? TW_OK : TW_NO_MEMORY;
}

tw_status tw_csv_split(tw_arena *arena, char *text, size_t length, uint32_t line, tw_sheet *sheet,
                       tw_error *err)
{
    builder b = {.arena = arena, .sheet = *sheet, .text = text, .row.line = line, .line = line};
    b.sheet.text = text;
    for (char *tab = text; sheet->delimiter == ' ' && (tab = strchr(tab, '\t')) != NULL;) {
        *tab = ' ';
    }
    TW_CHECK(cut_simple_cells(&b, length));
    TW_CHECK(b.used < length ? parse_the_rest(&b, length, err) : TW_OK);
    *sheet = b.sheet;
    return TW_OK;
}
