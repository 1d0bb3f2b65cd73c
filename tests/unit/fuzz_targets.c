#include "fuzz_targets.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiewise/tiewise.h>
#include <time.h>
#include <unistd.h>

#include "io/xlsx.h"

/* What the manifests may name. */
static const char *const files[][2] = {
    {"nodes.csv", "id,sex,age,class,d1,d2,f1,f2,weight\na,F,31,x,1,2,b,c,1\nb,M,-9,x,2,2,a,,2\n"
                  "c,F,28.5,y,3,1,999,,1\nd,M,40,y,,2,,,0.5\n"},
    {"full.csv", "id,sex,age,class,d1,d2\na,F,31,x,1,2\nb,M,9,x,2,2\nc,F,28.5,y,3,1\nd,M,40,y,1,2\n"},
    {"ties.csv", "from,to\na,b\nb,c\nc,a\nc,d\n"},
    {"long.csv", "year,from,to,close\n1,a,b,2\n1,b,a,1\n2,c,d,3\n2,a,b,NA\n"},
    {"matrix.csv", ",a,b,c,d\na,,1,0,0\nb,1,,NA,0\nc,0,1,,1\nd,0,0,1,\n"},
    {"near.csv", "0,1,2,3\n1,0,4,5\n2,4,0,6\n3,5,6,0\n"},
    {"wave.dat", "0 1 9 0\n1 0 10 0\n0 11 0 1\n0 0 1 0\n"},
    {"clubs.csv", "id,size\nk,3\nl,8\n"},
    {"member.csv", "from,to\na,k\nb,k\nb,l\n"},
    {"stays.csv", "id,from,to\na,1,1.5\n"},
    {"changes.txt", "1 2\n1 1.5\n1.25 2\n1 2\n"},
    {"alters.csv", "ego,sex,age\na,M,30\na,F,22\nc,M,\n"},
    {"wide.csv", "id,age,p1_age,p1_type,p2_age,p2_type\n1,31,29,main,,\n2,40,38,main,22,once\n"},
    {"spells.csv", "from,to,onset,terminus\na,b,0,3\nb,c,2,Inf\n"},
    {"data.yaml", "nodes: full.csv\nnetworks: {net: {files: [ties.csv], directed: false}}\n"},
};

/* The data sets of the formulas. */
static const char *const settings[] = {
    "nodes: full.csv\nnetworks: {net: {files: [ties.csv], directed: false}}\ndyadic: {near: near.csv}\n",
    "nodes: full.csv\nnetworks: {net: {files: [ties.csv], directed: true}}\n",
    "nodes: full.csv\nnetworks: {net: {files: [member.csv], second_mode: clubs.csv}}\n",
    ("nodes: nodes.csv\nnetworks: {net: {files: [ties.csv, matrix.csv], directed: true}}\n"
     "behaviors: {drink: [d1, d2]}\n"),
};

/* An input's first letter picks one, or '?' picks import. A form feed cuts the rest into the files A and B.
 */
static const char *const layouts[] = {
    "networks: {n: {files: [A]}}",
    "nodes: B\nnetworks: {n: {files: [A], directed: true}}",
    "nodes: B\nnetworks: {n: {files: [A], layout: matrix, missing: [9, '']}}",
    "nodes: A\nnetworks: {n: {files: [A], layout: nominations, columns: [f1, f2], ignore: [999], missing: "
    "[9]}}",
    "networks: {n: {files: [A, A], layout: siena, missing: [9]}}\npresence: B",
    "nodes: B\ngroup_by: class\nnetworks: {n: {files: [A], wave_column: year, tie_if: close > 1, symmetrize: "
    "weak}}",
    "egos: A\nalters: B",
    "networks: {n: {files: [A], layout: spells}}",
    "nodes: nodes.csv\nnetworks: {n: {files: [A], second_mode: B}}",
    "nodes: nodes.csv\ndyadic: {near: A}",
    "attributes: {x: A, y: B}\nmissing: {x: [9]}",
    "nodes: A\nwave_column: year\ngroup_by: class",
    "egos: A\nalter_columns: {age: [a1, a2], on: [b1, b2]}\nalter_if: on == 1\nderive: {x: age > 9}\nsubset: "
    "x",
};

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): libFuzzer passes no context
static char folder[4096];
static tw_result *data_sets[TW_COUNT(settings)];
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static void require(bool holds, const char *promise)
{
    if (!holds) {
        (void)fprintf(stderr, "Broken: %s\n", promise);
        abort();
    }
}

static void write_file(const char *name, const char *bytes, size_t length)
{
    FILE *file = fopen(name, "wb");
    require(file != NULL && fwrite(bytes, 1, length, file) == length && fclose(file) == 0, name);
}

/* Long work is not a fault of the parsers. */
static bool is_long(void *started)
{
    return clock() - *(const clock_t *)started > CLOCKS_PER_SEC / 4;
}

/* Frees the call. Gives NULL for a refusal. */
static tw_result *finish(tw_call *call)
{
    tw_result *result = NULL;
    clock_t started = clock();
    tw_call_set_callbacks(call, &(tw_callbacks){.user = &started, .interrupted = is_long});
    if (tw_call_takes_value(call, "threads")) {
        tw_call_set(call, "threads", "1");
    }
    if (tw_call_takes_value(call, "seed")) {
        tw_call_set(call, "seed", "1");
    }
    const tw_status status = tw_call_run(call, &result);
    require(status == TW_OK || tw_call_error(call)[0] != '\0', "a refusal has a message");
    tw_call_free(call);
    return result;
}

static tw_result *load(const char *manifest)
{
    tw_call *call = tw_call_new("data");
    tw_call_hold_manifest(call, "manifest", manifest);
    tw_call_add_argument(call, "manifest");
    return finish(call);
}

static bool run_on(const char *command, const tw_result *held, const char *argument)
{
    tw_call *call = tw_call_new(command);
    tw_call_hold_result(call, "held", held);
    tw_call_add_argument(call, "held");
    if (argument != NULL) {
        tw_call_add_argument(call, argument);
    }
    tw_result *result = finish(call);
    const bool accepted = result != NULL;
    const char *text = NULL;
    require(!accepted || tw_result_render(result, TW_AS_TEXT, NULL, &text) == TW_OK, "a result prints");
    tw_result_free(result);
    return accepted;
}

static void check_round_trip(const tw_result *result)
{
    tw_bytes first = {0};
    tw_bytes second = {0};
    tw_result *again = NULL;
    tw_error err = {""};
    require(tw_result_to_bytes(result, true, &first, &err) == TW_OK, err.message);
    require(tw_result_from_bytes(first.bytes, first.length, &again, &err) == TW_OK, err.message);
    require(tw_result_to_bytes(again, true, &second, &err) == TW_OK, err.message);
    require(strcmp(first.bytes, second.bytes) == 0, "what is saved reads back unchanged");
    tw_bytes_free(&first);
    tw_bytes_free(&second);
    tw_result_free(again);
}

/* Frees the data. */
static bool check_data(tw_result *data)
{
    if (data == NULL) {
        return false;
    }
    check_round_trip(data);
    require(run_on("data", data, NULL), "data that were read can be unpacked");
    run_on("describe", data, NULL);
    tw_result_free(data);
    return true;
}

static bool formula(const char *bytes, size_t length)
{
    (void)length;
    bool accepted = false;
    for (size_t k = 0; k < TW_COUNT(data_sets); k++) {
        accepted |= run_on("stats", data_sets[k], bytes);
    }
    return accepted;
}

static bool manifest(const char *bytes, size_t length)
{
    (void)length;
    /* A slash, even an escaped one, could name a file outside the scratch folder. */
    return strpbrk(bytes, "/\\") == NULL && strstr(bytes, "..") == NULL && check_data(load(bytes));
}

static bool saved_result(const char *bytes, size_t length)
{
    static const char *const readers[] = {"table", "describe", "diagnose", "test",
                                          "meta",  "merge",    "predict"};
    tw_result *result = NULL;
    tw_error err;
    const char *text = NULL;
    if (tw_result_from_bytes(bytes, length, &result, &err) != TW_OK) {
        return false;
    }
    check_round_trip(result);
    tw_result_render(result, TW_AS_TEXT, NULL, &text);
    tw_result_render(result, TW_AS_CSV, tw_result_table_name(result, 0), &text);
    for (size_t k = 0; k < TW_COUNT(readers); k++) {
        run_on(readers[k], result, NULL);
    }
    if (tw_result_data(result) != NULL) {
        run_on("describe", tw_result_data(result), NULL);
    }
    tw_result_free(result);
    return true;
}

static bool import(bool both)
{
    tw_call *call = tw_call_new("import");
    tw_call_add_argument(call, "A");
    if (both) {
        tw_call_add_argument(call, "B");
    }
    tw_call_set(call, "out", "draft.yaml");
    tw_result *result = finish(call);
    const bool accepted = result != NULL;
    tw_result_free(result);
    unlink("draft.yaml");
    return accepted;
}

static bool layout(const char *bytes, size_t length)
{
    if (length == 0 || ((size_t)(bytes[0] - 'a') >= TW_COUNT(layouts) && bytes[0] != '?')) {
        return false;
    }
    const char *end = bytes + length;
    const char *cut = memchr(bytes, '\f', length);
    const char *second = cut != NULL ? cut + 1 : end;
    write_file("A", bytes + 1, (size_t)((cut != NULL ? cut : end) - bytes - 1));
    write_file("B", second, (size_t)(end - second));
    return bytes[0] == '?' ? import(cut != NULL) : check_data(load(layouts[bytes[0] - 'a']));
}

/* Form feeds cut the input into a worksheet, its shared strings and its styles. */
static bool xlsx_cells(const char *bytes, size_t length)
{
    tw_xml_source sources[3] = {0};
    const char *end = bytes + length;
    for (size_t k = 0; k < TW_COUNT(sources) && bytes < end; k++) {
        const char *cut = memchr(bytes, '\f', (size_t)(end - bytes));
        sources[k] = (tw_xml_source){.bytes = bytes, .length = (size_t)((cut != NULL ? cut : end) - bytes)};
        bytes += sources[k].length + 1;
    }
    const tw_xlsx_parts parts = {.cells = &sources[0],
                                 .strings = sources[1].length > 0 ? &sources[1] : NULL,
                                 .styles = sources[2].length > 0 ? &sources[2] : NULL,
                                 .from_1904 = length % 2 == 0};
    tw_arena arena = {0};
    tw_run run;
    tw_sheet sheet;
    tw_error err = {""};
    tw_run_start(&run, 1, 1, NULL);
    const bool accepted =
        length > 0 && tw_xlsx_parse_cells(&arena, "book.xlsx", &parts, &run, &sheet, &err) == TW_OK;
    for (size_t row = 0; accepted && row < sheet.count; row++) {
        require(tw_sheet_extent(&sheet, row) > 0, "a sheet has no blank rows");
        for (size_t c = 0; c < tw_sheet_length(&sheet, row); c++) {
            require(strchr(tw_sheet_cell(&sheet, row, c), '\r') == NULL, "no cell holds a carriage return");
        }
    }
    tw_arena_free(&arena);
    return accepted;
}

/* The first letter picks the format. Its capital reads the first network's values too. */
static bool graph_file(const char *bytes, size_t length)
{
    static const char letters[] = "xgpdXGPD";
    static const char *const names[] = {"g.graphml", "g.gml", "g.net", "g.dl"};
    const size_t pick = length > 0 ? strcspn(letters, (const char[]){bytes[0], '\0'}) : strlen(letters);
    const char *name = names[pick % TW_COUNT(names)];
    char manifest[128];
    if (pick == strlen(letters)) {
        return false;
    }
    write_file(name, bytes + 1, length - 1);
    if (pick < TW_COUNT(names)) {
        (void)snprintf(manifest, sizeof manifest, "networks: {n: {files: [%s]}}", name);
    } else {
        (void)snprintf(manifest, sizeof manifest,
                       "networks: {n: {files: [%s#1], tie_if: value > 0}}\ndyadic: {d: %s#1}", name, name);
    }
    tw_result *data = load(manifest);
    const bool accepted = data != NULL;
    tw_result_free(data);
    return accepted;
}

const fuzz_target fuzz_targets[] = {
    {"formula", formula},
    {"manifest", manifest},
    {"result", saved_result},
    {"layout", layout},
    {"xlsx", xlsx_cells},
    {"graph", graph_file},
    {0},
};

void fuzz_begin(void)
{
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/tiewise-fuzz-XXXXXX", temporary != NULL ? temporary : "/tmp");
    require(mkdtemp(folder) != NULL && chdir(folder) == 0, folder);
    for (size_t k = 0; k < TW_COUNT(files); k++) {
        write_file(files[k][0], files[k][1], strlen(files[k][1]));
    }
    for (size_t k = 0; k < TW_COUNT(settings); k++) {
        data_sets[k] = load(settings[k]);
        require(data_sets[k] != NULL, settings[k]);
    }
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

void fuzz_end(void)
{
    require(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0, folder);
    for (size_t k = 0; k < TW_COUNT(data_sets); k++) {
        tw_result_free(data_sets[k]);
    }
}
