#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/index.h"
#include "commands/shown_fits.h"
#include "io/cell.h"

typedef struct {
    int format;
    tw_strings names, rename, omit, stars;
    int64_t digits;
    bool no_rates, node_terms;
} table_options;

#define FIELD(member) TW_FIELD(table_options, member)
static const tw_option options[] = {
    {FIELD(format), .type = TW_OPTION_CHOICE, .choices = "text|latex|html|markdown|word",
     .doc = "By default, what the ending of --out says (.tex, .html, .md, .rtf), or else text. word is RTF."},
    {FIELD(names), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "A heading for each fit. By default, Model 1, Model 2 and so on."},
    {FIELD(rename), .type = TW_OPTION_STRINGS, .value = "OLD=NEW,...",
     .doc = "New names for coefficients. Those of different fits that get one name share a row."},
    {FIELD(omit), .type = TW_OPTION_STRINGS, .value = "LIST", .doc = "Coefficients to leave out."},
    {FIELD(digits), .type = TW_OPTION_INTEGER, .value = "N", .initial = "2", .most = 15,
     .doc = "Decimals in every number."},
    {FIELD(stars), .type = TW_OPTION_STRINGS, .value = "LIST", .initial = "0.001,0.01,0.05",
     .doc = "Up to four p-values below which a coefficient is marked, or none."},
    {FIELD(no_rates), .type = TW_OPTION_FLAG, .doc = "Leave out the basic rates of actor-oriented fits."},
    {FIELD(node_terms), .type = TW_OPTION_FLAG,
     .doc = "Also show the coefficients of single nodes, which are node-level data."},
    {0},
};

static tw_status choose_format(const tw_request *request, tw_table_format *out, tw_error *err)
{
    static const struct {
        const char *ending;
        tw_table_format format;
    } endings[] = {{".tex", TW_TABLE_LATEX},   {".html", TW_TABLE_HTML}, {".htm", TW_TABLE_HTML},
                   {".md", TW_TABLE_MARKDOWN}, {".rtf", TW_TABLE_WORD},  {".doc", TW_TABLE_WORD}};
    const char *ending = request->out != NULL ? strrchr(request->out, '.') : NULL;
    *out = (tw_table_format)((const table_options *)request->options)->format;
    if (ending != NULL && tw_is_one_of(ending, ".docx .pdf .odt .xlsx ")) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A table cannot be saved as %s. For Word, end '%s' in .rtf; for LaTeX, in .tex. For a "
                       "spreadsheet, save what --csv coefficients prints.",
                       ending, request->out);
    }
    for (size_t k = 0; ending != NULL && k < TW_COUNT(endings); k++) {
        if (!tw_request_given(request, "format") && strcasecmp(ending, endings[k].ending) == 0) {
            *out = endings[k].format;
        }
    }
    return TW_OK;
}

static tw_status read_thresholds(tw_strings stars, tw_model_table *table, tw_error *err)
{
    if (stars.count == 1 && strcmp(stars.items[0], "none") == 0) {
        return TW_OK;
    }
    if (stars.count > TW_MOST_THRESHOLDS) {
        return tw_fail(err, TW_BAD_INPUT, "--stars takes up to %d p-values, not %zu.", TW_MOST_THRESHOLDS,
                       stars.count);
    }
    for (size_t k = 0; k < stars.count; k++) {
        double p = 0;
        if (!tw_parse_number(stars.items[k], &p) || p <= 0 || p >= 1) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--stars: '%s' is not a p-value between 0 and 1. Try 0.001,0.01,0.05, or none.",
                           stars.items[k]);
        }
        size_t place = table->threshold_count++;
        for (; place > 0 && table->thresholds[place - 1] >= p; place--) {
            if (table->thresholds[place - 1] == p) {
                return tw_fail(err, TW_BAD_INPUT, "--stars has %s twice.", stars.items[k]);
            }
            table->thresholds[place] = table->thresholds[place - 1];
        }
        table->thresholds[place] = p;
    }
    return TW_OK;
}

/* What --omit and --rename do to each name that some fit has. */
typedef struct {
    tw_index names;
    bool *omitted;
    const char **renamed;
} edits;

static tw_status unknown_name(const tw_shown_fits *shown, const char *flag, const char *name, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    for (size_t f = 0; f < shown->count; f++) {
        for (size_t k = 0; k < shown->whole[f].count; k++) {
            tw_nearest_offer(&nearest, shown->whole[f].names[k]);
        }
    }
    tw_error_set(err, "%s: no fit has a coefficient '%s'.", flag, name);
    if (!tw_suggest(err, &nearest)) {
        tw_error_append(err, " Use the names that the table shows without %s.", flag);
    }
    return TW_BAD_INPUT;
}

/* Either name may have = in it, so the old one is the longest start that is a coefficient's name. */
static tw_status read_renaming(tw_arena *arena, const tw_shown_fits *shown, const char *item, edits *changes,
                               tw_error *err)
{
    for (size_t length = strlen(item); length-- > 0;) {
        size_t end = length;
        while (end > 0 && item[end - 1] == ' ') {
            end--;
        }
        const size_t number = item[length] == '=' ? tw_index_find(&changes->names, item, end) : TW_NOT_FOUND;
        const char *name = item + length + 1 + strspn(item + length + 1, " ");
        if (number == TW_NOT_FOUND) {
            continue;
        }
        if (changes->renamed[number] != NULL || *name == '\0') {
            return tw_fail(err, TW_BAD_INPUT, "--rename: give '%.*s' exactly one new name.", (int)end, item);
        }
        changes->renamed[number] = name;
        return TW_OK;
    }
    if (strchr(item, '=') == NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "--rename: '%s' is not OLD=NEW. Put quotes around a name that has a comma: OLD='A, B'.", item);
    }
    const char *old = NULL;
    TW_CHECK(tw_printf(arena, &old, "%.*s", (int)strcspn(item, "="), item));
    return unknown_name(shown, "--rename", old, err);
}

static tw_status read_edits(const tw_request *request, const tw_shown_fits *shown, edits *out, tw_error *err)
{
    const table_options *given = request->options;
    for (size_t f = 0; f < shown->count; f++) {
        const tw_fit *fit = &shown->whole[f];
        for (size_t k = 0, number = 0; k < fit->count; k++) {
            TW_CHECK(tw_index_add(&out->names, fit->names[k], strlen(fit->names[k]), &number));
        }
    }
    TW_CHECK(TW_NEW(request->arena, out->omitted, out->names.count));
    TW_CHECK(TW_NEW(request->arena, out->renamed, out->names.count));
    for (size_t k = 0; k < given->omit.count; k++) {
        const size_t number = tw_index_find(&out->names, given->omit.items[k], strlen(given->omit.items[k]));
        if (number == TW_NOT_FOUND) {
            return unknown_name(shown, "--omit", given->omit.items[k], err);
        }
        out->omitted[number] = true;
    }
    for (size_t k = 0; k < given->rename.count; k++) {
        TW_CHECK(read_renaming(request->arena, shown, given->rename.items[k], out, err));
    }
    return TW_OK;
}

static tw_status apply_edits(tw_arena *arena, const edits *changes, tw_shown_fits *shown, size_t f,
                             tw_error *err)
{
    tw_fit *fit = &shown->fits[f];
    bool *dropped = NULL;
    const char **names = NULL;
    tw_index used = {.arena = arena};
    TW_CHECK(TW_NEW(arena, dropped, fit->count));
    TW_CHECK(TW_NEW(arena, names, fit->count));
    for (size_t k = 0; k < fit->count; k++) {
        size_t number = tw_index_find(&changes->names, fit->names[k], strlen(fit->names[k]));
        const bool renamed = changes->renamed[number] != NULL;
        names[k] = renamed ? changes->renamed[number] : fit->names[k];
        dropped[k] = changes->omitted[number];
        const size_t before = used.count;
        TW_CHECK(dropped[k] ? TW_OK : tw_index_add(&used, names[k], strlen(names[k]), &number));
        if (!dropped[k] && number < before) {
            return tw_fail(err, TW_BAD_INPUT, "--rename leaves two coefficients of %s with the name '%s'.",
                           shown->labels[f], names[k]);
        }
    }
    fit->names = names;
    return tw_shown_fit_drop(arena, shown, f, dropped);
}

static void warn_of_offsets(const tw_request *request, const tw_shown_fits *shown)
{
    for (size_t f = 0; f < shown->count; f++) {
        for (size_t k = 0; k < shown->fits[f].count; k++) {
            if (shown->fits[f].method != TW_MOMENTS && shown->fits[f].roles[k] == TW_OFFSET &&
                isfinite(shown->fits[f].estimates[k])) {
                tw_run_message(
                    request->run,
                    "'%s' is fixed, not estimated. As in texreg it has an error of 0 and stars, which "
                    "test nothing; --omit leaves it out.",
                    shown->fits[f].names[k]);
                return;
            }
        }
    }
}

static tw_status tabulate(const tw_request *request, tw_shown_fits *shown, tw_result *result, tw_error *err)
{
    const table_options *given = request->options;
    tw_table_format format = TW_TABLE_TEXT;
    tw_model_table table = {.digits = (int)given->digits};
    edits changes = {.names = {.arena = request->arena}};
    TW_CHECK(choose_format(request, &format, err));
    TW_CHECK(read_thresholds(given->stars, &table, err));
    TW_CHECK(tw_shown_fits_open(request, given->names, given->node_terms,
                                TW_OR_SAOM | TW_OR_NETEST | TW_OR_META, shown, err));
    TW_CHECK(read_edits(request, shown, &changes, err));
    size_t left = 0;
    for (size_t f = 0; f < shown->count; f++) {
        TW_CHECK(apply_edits(request->arena, &changes, shown, f, err));
        TW_CHECK(given->no_rates ? tw_fit_without_rates(request->arena, &shown->fits[f], &shown->fits[f])
                                 : TW_OK);
        left += shown->fits[f].count;
        for (size_t k = 0; shown->columns[f].combined != NULL && k < shown->saved[f].result->note_count;
             k++) {
            tw_run_message(request->run, "%s: %s", shown->saved[f].path, shown->saved[f].result->notes[k]);
        }
        table.note =
            shown->node_terms[f].hidden_count > 0 ? "Terms of single nodes are not shown." : table.note;
    }
    if (left == 0) {
        return tw_fail(err, TW_BAD_INPUT, "No coefficient is left to show. %s",
                       table.note != NULL ? "--node-terms shows those of single nodes." : "Omit fewer.");
    }
    if (table.note != NULL) {
        tw_run_message(request->run, "Coefficients of single nodes are left out; --node-terms shows them.");
    }
    if (format <= TW_TABLE_HTML) {
        warn_of_offsets(request, shown);
    }
    table.columns = shown->columns;
    table.count = shown->count;
    tw_text text = {.arena = request->arena};
    const char *document = NULL;
    TW_CHECK(tw_model_table_write(&table, format, &text));
    TW_CHECK(tw_text_finish(&text, &document));
    TW_CHECK(tw_printf(&result->arena, &result->document, "%s", document));
    TW_CHECK(tw_result_add_text(result, "text", document));
    /* RTF is not for a terminal, so its file's name is shown instead. */
    TW_CHECK(format == TW_TABLE_WORD && request->out != NULL
                 ? tw_result_add_text(result, "saved_as", request->out)
                 : TW_OK);
    TW_CHECK(tw_shown_fits_write(shown, result));
    return request->figure == NULL ? TW_OK : tw_shown_fits_plot(request->arena, shown, request->figure, err);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    tw_shown_fits shown = {0};
    const tw_status status = tabulate(request, &shown, result, err);
    tw_shown_fits_close(&shown);
    return status;
}

const tw_command tw_table_command = {
    .name = "table",
    .arguments = "FIT...",
    .fewest_arguments = 1,
    .most_arguments = TW_MOST_SHOWN_FITS,
    .summary = "Set fits side by side in a table for a paper.",
    .doc = "Estimates with standard errors and stars, then AIC, BIC and log-likelihood, or the overall "
           "convergence ratio. A saved result of meta gives its means. Text, LaTeX and HTML are "
           "laid out as by R's texreg. The Word form is an RTF file, from which the table pastes as a table. "
           "--out saves the table itself. It holds no node-level data.\n"
           "The result has the value text, and the tables fits and coefficients at full precision.",
    .example = "tiewise table fit.json --names Friendship --format latex",
    .plot = "the coefficients with 95% confidence intervals",
    .shared = TW_SAVES_DOCUMENT,
    .options = options,
    .options_size = sizeof(table_options),
    .run = run,
};
