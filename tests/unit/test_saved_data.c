/* Results and data sets through their files and back. */
#include <criterion/criterion.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "data/groups.h"
#include "io/data_file.h"
#include "io/data_write.h"
#include "io/result_file.h"

static tw_status read_back(const char *bytes, size_t length, tw_result **out, tw_error *err)
{
    char path[] = "/tmp/tiewise-test-XXXXXX";
    const int file = mkstemp(path);
    cr_assert(file >= 0 && write(file, bytes, length) == (ssize_t)length && close(file) == 0);
    const tw_status status = tw_result_read(path, out, err);
    (void)unlink(path);
    return status;
}

static tw_result *round_trip(const tw_result *result)
{
    tw_arena arena = {0};
    tw_text json = {.arena = &arena};
    tw_result *copy = NULL;
    tw_error err;
    cr_assert_eq(tw_result_to_json(result, true, &json), TW_OK);
    cr_assert_eq(read_back(json.bytes, json.length, &copy, &err), TW_OK, "%s", err.message);
    tw_arena_free(&arena);
    return copy;
}

static bool same_numbers(const double *a, const double *b, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (a[k] != b[k] && !(isnan(a[k]) && isnan(b[k]))) {
            return false;
        }
    }
    return true;
}

static void expect_same_table(const tw_table *a, const tw_table *b)
{
    cr_assert(a->rows == b->rows && a->count == b->count && a->detail == b->detail);
    for (size_t c = 0; c < a->count; c++) {
        const tw_column *x = &a->columns[c];
        const tw_column *y = &b->columns[c];
        cr_assert_str_eq(x->name, y->name);
        cr_assert_eq(x->type, y->type);
        cr_expect(x->type == TW_TEXT || same_numbers(x->numbers, y->numbers, a->rows));
        for (size_t row = 0; x->type == TW_TEXT && row < a->rows; row++) {
            cr_expect(x->texts[row] == NULL ? y->texts[row] == NULL
                                            : strcmp(x->texts[row], y->texts[row]) == 0);
        }
    }
}

static tw_result *sample_result(void)
{
    tw_result *result = NULL;
    tw_table *table = NULL;
    cr_assert_eq(tw_result_new("sample", &result), TW_OK);
    cr_assert_eq(tw_result_add_text(result, "looks_infinite", "Inf"), TW_OK);
    cr_assert_eq(tw_result_add_text(result, "no_text", NULL), TW_OK);
    cr_assert_eq(tw_result_add_number(result, "whole_real", TW_REAL, 2), TW_OK);
    cr_assert_eq(tw_result_add_note(result, "Line\nbreak."), TW_OK);
    cr_assert_eq(tw_result_add_table(result, "cells", 4, &table), TW_OK);
    table->detail = true;
    cr_assert_eq(
        tw_table_copy_texts(table, "text", (const char *[]){"=1+1", NULL, "Zo\xC3\xAB, \"Z\"", "'@a"}),
        TW_OK);
    cr_assert_eq(tw_table_copy_numbers(table, "real", TW_REAL, (double[]){0.1 + 0.2, NAN, -INFINITY, -1.5}),
                 TW_OK);
    cr_assert_eq(tw_table_copy_numbers(table, "count", TW_INTEGER, (double[]){2449965000, -1, NAN, 0}),
                 TW_OK);
    cr_assert_eq(tw_table_copy_numbers(table, "flag", TW_LOGICAL, (double[]){1, 0, NAN, 1}), TW_OK);
    cr_assert_eq(tw_result_add_table(result, "empty", 0, &table), TW_OK);
    cr_assert_eq(tw_table_copy_texts(table, "text", NULL), TW_OK);
    return result;
}

Test(saved, results_come_back_with_their_types)
{
    tw_result *result = sample_result();
    tw_result *copy = round_trip(result);
    cr_expect_str_eq(copy->kind, "sample");
    cr_assert(copy->table_count == 2 && copy->note_count == 1 && copy->data == NULL);
    cr_expect_str_eq(copy->notes[0], "Line\nbreak.");
    expect_same_table(result->values, copy->values);
    expect_same_table(result->tables[0], copy->tables[0]);
    expect_same_table(result->tables[1], copy->tables[1]);
    tw_result_destroy(result);
    tw_result_destroy(copy);
}

Test(saved, text_that_is_not_utf8_does_not_spoil_the_file)
{
    tw_result *result = sample_result();
    cr_assert_eq(tw_result_add_text(result, "path", "caf\xE9.csv"), TW_OK);
    tw_result *copy = round_trip(result);
    cr_expect_str_eq(tw_result_get_text(copy, "path"), "caf?.csv");
    tw_result_destroy(result);
    tw_result_destroy(copy);
}

Test(saved, csv_guards_text_but_not_numbers)
{
    tw_result *result = sample_result();
    tw_text csv = {.arena = &result->arena};
    cr_assert_eq(tw_table_to_csv(result->tables[0], &csv), TW_OK);
    cr_expect_str_eq(csv.bytes, "text,real,count,flag\n"
                                "'=1+1,0.30000000000000004,2449965000,TRUE\n"
                                "NA,NA,-1,FALSE\n"
                                "\"Zo\xC3\xAB, \"\"Z\"\"\",-Inf,NA,NA\n"
                                "''@a,-1.5,0,TRUE\n");
    tw_result_destroy(result);
}

Test(saved, every_truncation_is_refused)
{
    tw_result *result = sample_result();
    tw_text json = {.arena = &result->arena};
    cr_assert_eq(tw_result_to_json(result, true, &json), TW_OK);
    for (size_t length = 0; length + 1 < json.length; length++) {
        tw_result *copy = NULL;
        tw_error err;
        cr_assert_eq(read_back(json.bytes, length, &copy, &err), TW_BAD_INPUT);
        cr_assert(copy == NULL && strstr(err.message, length == 0 ? "empty" : "cut short") != NULL, "%s",
                  err.message);
    }
    tw_result_destroy(result);
}

#define HEAD "{\"format\":1,\"kind\":\"k\",\"values\":{},"

Test(saved, damage_is_named)
{
    static const char *const cases[][2] = {
        {"{\"format\":2,\"other\":[]}", "newer version"},
        {"[1]", "no format version"},
        {"from,to\n", "not valid JSON (line 1)"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[", "nested deeper"},
        {"{\"format\":1,\"format\":1}", "repeats a key"},
        {"{\"format\":1,\"kind\":\"k\"}", "lacks its kind, values or tables"},
        {HEAD "\"tables\":{\"t\":{\"a\":[1],\"b\":[1,2]}}}", "one length"},
        {HEAD "\"tables\":{\"t\":{\"a\":\"text\"}}}", "one length"},
        {HEAD "\"tables\":{\"t\":{\"a\":[1,\"x\"]}}}", "row 2 of 'a' in 't'"},
        {HEAD "\"tables\":{\"t\":{\"a\":[[1]]}}}", "row 1 of 'a' in 't'"},
        {HEAD "\"tables\":{},\"notes\":[1]}", "'notes'"},
        {HEAD "\"tables\":{},\"data\":3}", "lacks its kind"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        tw_result *result = NULL;
        tw_error err;
        cr_assert_eq(read_back(cases[k][0], strlen(cases[k][0]), &result, &err), TW_BAD_INPUT);
        cr_expect(strstr(err.message, cases[k][1]) != NULL, "%s", err.message);
    }
}

#define PANEL TW_SOURCE_DIR "/tests/data/panel"
static const char *const FIXTURES[] = {PANEL, TW_SOURCE_DIR "/tests/data/kinds"};

static const tw_data *read_data(tw_arena *arena, const char *name)
{
    const tw_data *data = NULL;
    tw_run run;
    tw_error err;
    tw_run_start(&run, 0, 1, NULL);
    cr_assert_eq(tw_data_read(arena, &(tw_data_source){.name = name}, &run, &data, &err), TW_OK, "%s",
                 err.message);
    return data;
}

static bool same_bytes(const void *a, const void *b, size_t length)
{
    return length == 0 || memcmp(a, b, length) == 0;
}

static bool same_text(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static void expect_same_network(const tw_network *a, const tw_network *b)
{
    cr_expect_str_eq(a->name, b->name);
    cr_assert(a->frame.size == b->frame.size && a->frame.first_mode == b->frame.first_mode &&
              a->frame.directed == b->frame.directed);
    cr_assert(a->wave_count == b->wave_count && a->spell_count == b->spell_count);
    cr_expect(same_bytes(a->spells, b->spells, a->spell_count * sizeof *a->spells));
    for (size_t w = 0; w < a->wave_count; w++) {
        for (tw_dyad_list list = TW_PRESENT_DYADS; list <= TW_STRUCTURAL_DYADS; list++) {
            const tw_ties x = *tw_wave_list(&a->waves[w], list);
            const tw_ties y = *tw_wave_list(&b->waves[w], list);
            cr_expect(x.count == y.count && same_bytes(x.items, y.items, x.count * sizeof *x.items));
        }
    }
    if (a->second_mode != NULL) {
        /* A written second mode's ids are always named id. */
        cr_assert_str_eq(a->second_mode->columns[0].texts[0], b->second_mode->columns[0].texts[0]);
        expect_same_table(&(tw_table){.rows = a->second_mode->rows,
                                      .count = a->second_mode->count - 1,
                                      .columns = a->second_mode->columns + 1},
                          &(tw_table){.rows = b->second_mode->rows,
                                      .count = b->second_mode->count - 1,
                                      .columns = b->second_mode->columns + 1});
    }
}

static void expect_same_covariates(const tw_data *a, const tw_data *b)
{
    cr_assert(a->dyadic_count == b->dyadic_count && a->series_count == b->series_count);
    for (size_t k = 0; k < a->dyadic_count; k++) {
        const tw_dyadic *x = &a->dyadic[k];
        const tw_dyadic *y = &b->dyadic[k];
        cr_assert(x->rows == y->rows && x->columns == y->columns && x->period_count == y->period_count);
        for (size_t p = 0; p < x->period_count; p++) {
            cr_expect(same_numbers(x->periods[p], y->periods[p], x->rows * x->columns));
        }
    }
    for (size_t k = 0; k < a->series_count; k++) {
        cr_expect(a->series[k].behavior == b->series[k].behavior);
        cr_assert_eq(a->series[k].column_count, b->series[k].column_count);
        cr_expect_str_eq(a->series[k].columns[1], b->series[k].columns[1]);
    }
}

static void expect_same_part(const tw_data *a, const tw_data *b)
{
    cr_expect(same_text(a->title, b->title) && same_text(a->credit, b->credit));
    expect_same_table(a->nodes, b->nodes);
    expect_same_covariates(a, b);
    cr_assert(a->network_count == b->network_count && a->stay_count == b->stay_count);
    for (size_t k = 0; k < a->network_count; k++) {
        expect_same_network(&a->networks[k], &b->networks[k]);
    }
    for (size_t k = 0; k < a->stay_count; k++) {
        cr_expect(a->stays[k].node == b->stays[k].node && a->stays[k].from == b->stays[k].from &&
                  a->stays[k].to == b->stays[k].to);
    }
    cr_assert_eq(a->alters == NULL, b->alters == NULL);
    if (a->alters != NULL) {
        expect_same_table(a->alters->attributes, b->alters->attributes);
        cr_expect(
            same_bytes(a->alters->egos, b->alters->egos, a->alters->attributes->rows * sizeof(tw_node)));
        cr_expect(same_numbers(a->alters->weights, b->alters->weights, a->nodes->rows));
    }
}

static void expect_same_data(const tw_data *a, const tw_data *b)
{
    cr_expect_str_eq(a->title, b->title);
    cr_assert_eq(a->group_count, b->group_count);
    for (size_t g = 0; g < tw_data_part_count(a); g++) {
        cr_expect(a->group_count == 0 || same_text(a->group_names[g], b->group_names[g]));
        expect_same_part(tw_data_part(a, g), tw_data_part(b, g));
    }
}

Test(saved, data_come_back_whole)
{
    for (size_t f = 0; f < TW_COUNT(FIXTURES); f++) {
        tw_arena arena = {0};
        tw_result *result = sample_result();
        const tw_data *data = read_data(&arena, FIXTURES[f]);
        const tw_data *again = NULL;
        tw_error err;
        cr_assert_eq(tw_data_pack(data, &result->data), TW_OK);
        tw_result *copy = round_trip(result);
        cr_assert_eq(tw_data_unpack(&arena, copy->data, &again, &err), TW_OK, "%s", err.message);
        expect_same_data(data, again);
        tw_result_destroy(result);
        tw_result_destroy(copy);
        tw_arena_free(&arena);
    }
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info;
    (void)kind;
    (void)place;
    return remove(path);
}

Test(saved, a_written_folder_reads_back_equal_and_is_not_overwritten)
{
    for (size_t f = 0; f < TW_COUNT(FIXTURES); f++) {
        tw_arena arena = {0};
        char folder[] = "/tmp/tiewise-test-XXXXXX";
        const tw_data *data = read_data(&arena, FIXTURES[f]);
        tw_error err;
        cr_assert_not_null(mkdtemp(folder));
        cr_assert_eq(tw_data_write(folder, data, TW_FORMAT_TEXT, &err), TW_OK, "%s", err.message);
        cr_expect_eq(tw_data_write(folder, read_data(&arena, FIXTURES[1 - f]), TW_FORMAT_TEXT, &err),
                     TW_BAD_INPUT);
        expect_same_data(data, read_data(&arena, folder));
        cr_expect_eq(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
        tw_arena_free(&arena);
    }
}

Test(saved, a_file_of_format_1_still_opens)
{
    tw_arena arena = {0};
    tw_result *saved = NULL;
    const tw_data *data = NULL;
    tw_error err;
    cr_assert_eq(tw_result_read(TW_SOURCE_DIR "/tests/data/panel/format1.json", &saved, &err), TW_OK);
    cr_assert_eq(tw_data_unpack(&arena, saved->data, &data, &err), TW_OK, "%s", err.message);
    expect_same_data(read_data(&arena, PANEL), data);
    tw_result_destroy(saved);
    tw_arena_free(&arena);
}

Test(saved, groups_of_format_1_still_open)
{
    tw_arena arena = {0};
    tw_result *saved = NULL;
    const tw_data *data = NULL;
    const tw_data *kinds = read_data(&arena, FIXTURES[1]);
    tw_error err;
    cr_assert_eq(tw_result_read(TW_SOURCE_DIR "/tests/data/kinds/format1.json", &saved, &err), TW_OK);
    cr_assert_eq(tw_data_unpack(&arena, saved->data, &data, &err), TW_OK, "%s", err.message);
    cr_assert_geq(data->group_count, kinds->group_count);
    for (size_t g = 0; g < kinds->group_count; g++) {
        expect_same_part(kinds->groups[g], data->groups[g]);
    }
    tw_result_destroy(saved);
    tw_arena_free(&arena);
}

static bool is_sound(tw_ties ties, tw_frame frame)
{
    bool sound = true;
    for (size_t k = 0; k < ties.count; k++) {
        const tw_tie tie = ties.items[k];
        sound = sound && tie.from >= 0 && tie.to >= 0 && tie.from < frame.size && tie.to < frame.size &&
                (frame.directed ? tie.from != tie.to : tie.from < tie.to) &&
                (k == 0 || tw_tie_compare(&ties.items[k - 1], &tie) < 0);
    }
    return sound;
}

static void damage_a_cell(tw_result *packed, tw_rng *rng)
{
    static const double values[] = {NAN, INFINITY, -1, 0, 0.5, 1, 2, 3, 5, 1e18};
    const tw_table *table = packed->tables[tw_rng_below(rng, packed->table_count)];
    const tw_column *column = &table->columns[tw_rng_below(rng, table->count)];
    const size_t row = tw_rng_below(rng, table->rows);
    if (table->rows > 0 && column->type == TW_TEXT) {
        column->texts[row] = tw_rng_below(rng, 2) == 0 ? NULL : column->texts[0];
    } else if (table->rows > 0) {
        column->numbers[row] = values[tw_rng_below(rng, TW_COUNT(values))];
    }
}

static void expect_sound(const tw_data *data)
{
    const tw_node nodes = (tw_node)data->nodes->rows;
    for (size_t k = 0; k < data->network_count; k++) {
        const tw_network *network = &data->networks[k];
        for (size_t w = 0; w < network->wave_count; w++) {
            for (tw_dyad_list list = TW_PRESENT_DYADS; list <= TW_STRUCTURAL_DYADS; list++) {
                cr_assert(is_sound(*tw_wave_list(&network->waves[w], list), network->frame));
            }
        }
        for (size_t s = 0; s < network->spell_count; s++) {
            tw_spell *spell = &network->spells[s];
            cr_assert(is_sound((tw_ties){&spell->tie, 1}, network->frame) && spell->onset < spell->terminus);
        }
    }
    for (size_t k = 0; k < data->stay_count; k++) {
        const tw_stay stay = data->stays[k];
        cr_assert(stay.node >= 0 && stay.node < nodes && stay.from >= 1 &&
                  stay.to <= (double)tw_data_waves(data));
    }
    for (size_t k = 0; data->alters != NULL && k < data->alters->attributes->rows; k++) {
        const tw_node ego = data->alters->egos[k];
        cr_assert(ego >= 0 && ego < nodes && data->alters->weights[ego] >= 0);
    }
}

Test(saved, damaged_data_are_refused_or_sound)
{
    tw_arena arena = {0};
    tw_rng rng = tw_rng_new(3, TW_PHASE_SAMPLE, 0);
    const tw_data *sets[] = {read_data(&arena, FIXTURES[0]), read_data(&arena, FIXTURES[1])};
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        tw_result *packed = NULL;
        const tw_data *read = NULL;
        tw_error err;
        cr_assert_eq(tw_data_pack(sets[round % 2], &packed), TW_OK);
        damage_a_cell(packed, &rng);
        const tw_status status = tw_data_unpack(&arena, packed, &read, &err);
        refused += status == TW_BAD_INPUT;
        for (size_t g = 0; status == TW_OK && g < tw_data_part_count(read); g++) {
            expect_sound(tw_data_part(read, g));
        }
        tw_result_destroy(packed);
    }
    cr_expect_gt(refused, 800);
    tw_arena_free(&arena);
}
