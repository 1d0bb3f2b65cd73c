#include "io/graph_write.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/index.h"

#include "io/cell.h"
#include "io/file.h"
#include "io/stored_number.h"

/* An attribute of either mode, or of both if it has one name and type in them. */
typedef struct {
    const char *name;
    tw_type type;
    const tw_column *columns[2];
} attribute;

typedef struct {
    tw_text *out;
    tw_format format;
    const tw_view *view;
    attribute *attributes;
    size_t count;
    bool numbered;     /* GraphML's own ids are n0, n1..., and the real ones an attribute */
    const char *unfit; /* a text that the format cannot hold */
} writer;

const char *tw_network_extension(tw_format format)
{
    static const char *const extensions[] = {".graphml", ".gml", ".net", ".dl"};
    return tw_format_is_graph(format) ? extensions[format - TW_FORMAT_GRAPHML] : ".csv";
}

static bool is_second(const writer *w, tw_node node)
{
    return w->view->frame.first_mode > 0 && node >= w->view->frame.first_mode;
}

/* Passes one character of UTF-8. */
static unsigned long next_character(const char **at)
{
    unsigned long code = (unsigned char)*(*at)++;
    const int more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
    code &= more > 0 ? 0x3FU >> more : 0xFF;
    for (int k = 0; k < more && (**at & 0xC0) == 0x80; k++) {
        code = code << 6 | (*(*at)++ & 0x3F);
    }
    return code;
}

/* GML is ASCII. Few readers of Pajek files know entities, so there an & stays unless it could start one. */
static void add_text(writer *w, const char *before, const char *text, const char *after)
{
    const bool xml = w->format == TW_FORMAT_GRAPHML;
    tw_text_add(w->out, before);
    for (const char *at = text; *at != '\0';) {
        const char *start = at;
        const unsigned long code = next_character(&at);
        const bool sign = code == '&' ? w->format <= TW_FORMAT_GML ||
                                            (w->format == TW_FORMAT_PAJEK && strchr(at, ';') != NULL)
                                      : code == '"' || (xml && (code == '<' || code == '>'));
        if (!sign && code >= ' ' &&
            (code < 0x7F || (w->format != TW_FORMAT_GML && code != 0xFFFE && code != 0xFFFF))) {
            tw_text_add_bytes(w->out, start, (size_t)(at - start));
        } else if (w->format == TW_FORMAT_DL ||
                   (xml && !sign && code != '\t' && code != '\n' && code != '\r')) {
            w->unfit = text;
        } else if (code == '"' || code == '&') {
            tw_text_add(w->out, code == '&' ? "&amp;" : w->format == TW_FORMAT_PAJEK ? "&#34;" : "&quot;");
        } else {
            tw_text_printf(w->out, "&#%lu;", code);
        }
    }
    tw_text_add(w->out, after);
}

static bool is_reserved(const writer *w, const char *name)
{
    return strcmp(name, "id") == 0 || (w->format == TW_FORMAT_GML && strcmp(name, "label") == 0) ||
           (w->view->frame.first_mode > 0 && strcmp(name, "bipartite") == 0);
}

/* A key of GML is a letter, then letters, digits and underscores. A name that is in use gets one more. */
static tw_status fit_name(const writer *w, const tw_index *taken, const char **name)
{
    tw_text fitted = {.arena = w->out->arena};
    tw_text_add(&fitted, w->format == TW_FORMAT_GML && !isalpha((unsigned char)**name) ? "x" : "");
    for (const char *at = *name; *at != '\0'; at++) {
        tw_text_add_bytes(&fitted, w->format != TW_FORMAT_GML || isalnum((unsigned char)*at) ? at : "_", 1);
    }
    TW_CHECK(tw_text_finish(&fitted, name));
    while (is_reserved(w, *name) || tw_index_find(taken, *name, fitted.length) != TW_NOT_FOUND) {
        tw_text_add(&fitted, "_");
        TW_CHECK(tw_text_finish(&fitted, name));
    }
    return TW_OK;
}

static tw_status list_attributes(writer *w)
{
    const tw_table *tables[] = {w->view->data->nodes, w->view->network->second_mode};
    tw_index taken = {.arena = w->out->arena};
    TW_CHECK(
        TW_NEW(w->out->arena, w->attributes, tables[0]->count + (tables[1] != NULL ? tables[1]->count : 0)));
    for (size_t mode = 0; mode < 2 && tables[mode] != NULL; mode++) {
        for (size_t c = 1; c < tables[mode]->count; c++) {
            const tw_column *column = &tables[mode]->columns[c];
            const tw_column *twin = mode > 0 ? tw_table_find(tables[0], column->name) : NULL;
            size_t number = twin != NULL ? (size_t)(twin - tables[0]->columns) - 1 : 0;
            if (twin == NULL || twin == tables[0]->columns) {
                const char *name = column->name;
                TW_CHECK(fit_name(w, &taken, &name));
                TW_CHECK(tw_index_add(&taken, name, strlen(name), &number));
                w->attributes[w->count++] = (attribute){.name = name, .type = column->type};
            }
            attribute *own = &w->attributes[number];
            own->columns[mode] = column;
            own->type = own->type == column->type                         ? own->type
                        : own->type == TW_TEXT || column->type == TW_TEXT ? TW_TEXT
                                                                          : TW_REAL;
        }
    }
    return TW_OK;
}

/* NULL if it is missing. To networkx, a real number of GML has a point and an infinite one a sign. */
static const char *value_of(const writer *w, const attribute *of, tw_node node, tw_digits *digits)
{
    const tw_column *column = of->columns[is_second(w, node)];
    const size_t row = (size_t)(node - (is_second(w, node) ? w->view->frame.first_mode : 0));
    if (column == NULL || tw_cell_is_missing(column, row)) {
        return NULL;
    }
    if (column->type == TW_TEXT) {
        return column->texts[row];
    }
    const double value = column->numbers[row];
    if (of->type == TW_LOGICAL || isinf(value)) {
        return of->type == TW_LOGICAL ? (value != 0 ? "true" : "false") : value > 0 ? "+INF" : "-INF";
    }
    *digits = tw_stored_number(value);
    char *exponent = strchr(digits->text, 'e');
    if (exponent != NULL && strchr(digits->text, '.') == NULL) {
        memmove(exponent + 2, exponent, strlen(exponent) + 1);
        exponent[0] = '.';
        exponent[1] = '0';
    }
    return digits->text;
}

/* igraph marks the second mode by `type`, unless the data have that name. networkx does so by `bipartite`. */
static bool marks_by_type(const writer *w)
{
    bool marks = w->view->frame.first_mode > 0;
    for (size_t k = 0; k < w->count; k++) {
        marks &= strcmp(w->attributes[k].name, "type") != 0;
    }
    return marks;
}

/* Ids may repeat across modes, and ones such as n0 would be taken for mere numbers. */
static tw_status choose_graphml_ids(writer *w)
{
    const char *first = tw_view_id(w->view, 0);
    tw_index ids = {.arena = w->out->arena};
    w->numbered = first[0] == 'n' && isdigit((unsigned char)first[1]);
    for (tw_node i = 0; w->view->frame.first_mode > 0 && i < w->view->frame.size; i++) {
        size_t number = 0;
        TW_CHECK(tw_index_add(&ids, tw_view_id(w->view, i), strlen(tw_view_id(w->view, i)), &number));
        w->numbered |= number != (size_t)i;
    }
    return TW_OK;
}

static void add_graphml_id(writer *w, const char *before, tw_node node)
{
    if (w->numbered) {
        tw_text_printf(w->out, "%sn%d\"", before, node);
    } else {
        add_text(w, before, tw_view_id(w->view, node), "\"");
    }
}

#define OWN_KEY(name, type)                                                                                  \
    "  <key id=\"" name "\" for=\"node\" attr.type=\"" type "\" attr.name=\"" name "\"/>\n"

static void add_graphml(writer *w)
{
    static const char *const types[] = {
        [TW_TEXT] = "string", [TW_REAL] = "double", [TW_INTEGER] = "long", [TW_LOGICAL] = "boolean"};

    const tw_frame frame = w->view->frame;

    const bool by_type = marks_by_type(w);
    tw_text_add(w->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    tw_text_add(w->out, w->numbered ? OWN_KEY("id", "string") : "");
    tw_text_add(w->out, frame.first_mode > 0 ? OWN_KEY("bipartite", "long") : "");
    tw_text_add(w->out, by_type ? OWN_KEY("type", "boolean") : "");
    for (size_t k = 0; k < w->count; k++) {
        tw_text_printf(w->out, "  <key id=\"d%zu\" for=\"node\" attr.type=\"%s\"", k,
                       types[w->attributes[k].type]);
        add_text(w, " attr.name=\"", w->attributes[k].name, "\"/>\n");
    }
    tw_text_printf(w->out, "  <graph edgedefault=\"%sdirected\">\n", frame.directed ? "" : "un");
    for (tw_node i = 0; i < frame.size; i++) {
        add_graphml_id(w, "    <node id=\"", i);
        tw_text_add(w->out, ">");
        if (w->numbered) {
            add_text(w, "<data key=\"id\">", tw_view_id(w->view, i), "</data>");
        }
        if (frame.first_mode > 0) {
            tw_text_printf(w->out, "<data key=\"bipartite\">%d</data>", is_second(w, i));
        }
        if (by_type) {
            add_text(w, "<data key=\"type\">", is_second(w, i) ? "true" : "false", "</data>");
        }
        for (size_t k = 0; k < w->count; k++) {
            tw_digits digits;
            const char *value = value_of(w, &w->attributes[k], i, &digits);
            if (value != NULL) {
                tw_text_printf(w->out, "<data key=\"d%zu\">", k);
                add_text(w, "", value, "</data>");
            }
        }
        tw_text_add(w->out, "</node>\n");
    }
    for (size_t k = 0; k < w->view->ties.count; k++) {
        add_graphml_id(w, "    <edge source=\"", w->view->ties.items[k].from);
        add_graphml_id(w, " target=\"", w->view->ties.items[k].to);
        tw_text_add(w->out, "/>\n");
    }
    tw_text_add(w->out, "  </graph>\n</graphml>\n");
}

static void add_gml(writer *w)
{
    const tw_frame frame = w->view->frame;
    const bool by_type = marks_by_type(w);
    tw_text_printf(w->out, "graph [\n  directed %d\n", frame.directed);
    for (tw_node i = 0; i < frame.size; i++) {
        tw_text_printf(w->out, "  node [\n    id %d\n", i);
        add_text(w, "    label \"", tw_view_id(w->view, i), "\"\n");
        if (frame.first_mode > 0) {
            tw_text_printf(w->out, "    bipartite %d\n", is_second(w, i));
        }
        if (by_type) {
            tw_text_printf(w->out, "    type %d\n", is_second(w, i));
        }
        for (size_t k = 0; k < w->count; k++) {
            const attribute *of = &w->attributes[k];
            const bool quoted = of->type == TW_TEXT || of->type == TW_LOGICAL;
            tw_digits digits;
            const char *value = value_of(w, of, i, &digits);
            if (value != NULL) {
                tw_text_printf(w->out, "    %s ", of->name);
                add_text(w, quoted ? "\"" : "", value, quoted ? "\"\n" : "\n");
            }
        }
        tw_text_add(w->out, "  ]\n");
    }
    for (size_t k = 0; k < w->view->ties.count; k++) {
        tw_text_printf(w->out, "  edge [\n    source %d\n    target %d\n  ]\n", w->view->ties.items[k].from,
                       w->view->ties.items[k].to);
    }
    tw_text_add(w->out, "]\n");
}

static void add_pajek(writer *w)
{
    const tw_frame frame = w->view->frame;
    tw_text_printf(w->out, "*Vertices %d%s%.0d\n", frame.size, frame.first_mode > 0 ? " " : "",
                   frame.first_mode);
    for (tw_node i = 0; i < frame.size; i++) {
        tw_text_printf(w->out, "%d ", i + 1);
        add_text(w, "\"", tw_view_id(w->view, i), "\"\n");
    }
    tw_text_add(w->out, frame.directed ? "*Arcs\n" : "*Edges\n");
    for (size_t k = 0; k < w->view->ties.count; k++) {
        tw_text_printf(w->out, "%d %d\n", w->view->ties.items[k].from + 1, w->view->ties.items[k].to + 1);
    }
}

/* Some readers of DL keep a label's quotes, so it has them only if it needs them. */
static bool is_plain_word(const char *label)
{
    return isalpha((unsigned char)label[0]) && strpbrk(label, " ,:=;!'") == NULL &&
           !tw_is_one_of(label, "dl data labels embedded format diagonal row column col matrix level ");
}

/* The file stands for a matrix, so an undirected tie is in it twice. */
static void add_dl(writer *w)
{
    const tw_frame frame = w->view->frame;
    if (frame.first_mode > 0) {
        tw_text_printf(w->out, "DL NR=%d NC=%d\nFORMAT=EDGELIST2\nROW ", frame.first_mode,
                       frame.size - frame.first_mode);
    } else {
        tw_text_printf(w->out, "DL N=%d\nFORMAT=EDGELIST1\n", frame.size);
    }
    for (tw_node i = 0; i < frame.size; i++) {
        tw_text_add(w->out, i == 0 ? "LABELS:\n" : i == frame.first_mode ? "COLUMN LABELS:\n" : "");
        const bool plain = is_plain_word(tw_view_id(w->view, i));
        add_text(w, plain ? "" : "\"", tw_view_id(w->view, i), plain ? "\n" : "\"\n");
    }
    tw_text_add(w->out, "DATA:\n");
    for (size_t k = 0; k < w->view->ties.count; k++) {
        const tw_tie tie = w->view->ties.items[k];
        tw_text_printf(w->out, "%d %d\n", tie.from + 1, tie.to + 1 - frame.first_mode);
        if (!frame.directed && frame.first_mode == 0) {
            tw_text_printf(w->out, "%d %d\n", tie.to + 1, tie.from + 1);
        }
    }
}

tw_status tw_graph_write(tw_text *out, tw_format format, const tw_view *view, tw_error *err)
{
    static void (*const adders[])(writer *) = {add_graphml, add_gml, add_pajek, add_dl};
    const tw_network *network = view->network;
    const char *lost = network->spell_count > 0  ? "spells"
                       : view->missing.count > 0 ? "missing ties"
                       : network->wave_count > 0 && network->waves[view->wave].structural.count > 0
                           ? "structural values"
                           : NULL;
    writer w = {.out = out, .format = format, .view = view};
    if (lost != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The network has %s, which other programs would misread in a graph file. Write a "
                       "folder of CSV files.",
                       lost);
    }
    TW_CHECK(list_attributes(&w));
    TW_CHECK(format == TW_FORMAT_GRAPHML ? choose_graphml_ids(&w) : TW_OK);
    adders[format - TW_FORMAT_GRAPHML](&w);
    return w.unfit == NULL ? TW_OK
                           : tw_fail(err, TW_BAD_INPUT,
                                     "A %s file cannot hold the quote or control character in '%.100s'. "
                                     "Change it, or write GML.",
                                     tw_network_extension(format), w.unfit);
}

tw_status tw_graph_export(const char *path, const tw_view *view, tw_run *run, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_text file = {.arena = &scratch};
    const tw_format format = tw_format_of(path);
    const tw_data *data = view->data;
    const tw_table *second_mode = view->network->second_mode;
    const char *bytes = NULL;
    TW_TRY(tw_graph_write(&file, format, view, err));
    TW_TRY(tw_text_finish(&file, &bytes));
    TW_TRY(tw_file_write(path, bytes, file.length, err));
    const bool attributes = data->nodes->count > 1 || (second_mode != NULL && second_mode->count > 1);
    tw_run_message(
        run, "Saved %s: %d nodes and %zu ties.%s%s%s", path, view->frame.size, view->ties.count,
        format >= TW_FORMAT_PAJEK && attributes ? " The format has no attributes; GraphML and GML do." : "",
        format == TW_FORMAT_DL && view->frame.directed
            ? " It does not record the direction, so a symmetric network reads as undirected."
            : "",
        data->network_count > 1 || data->dyadic_count > 0
            ? " Other networks and dyadic covariates are left out."
            : "");
done:
    tw_arena_free(&scratch);
    return status;
}
