/* Each kind of SPSS, Stata and SAS file, as ReadStat writes it, through the sheet reader. */
#include <criterion/criterion.h>
#include <readstat.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/roster.h"

typedef struct {
    const char *name;
    readstat_error_t (*begin)(readstat_writer_t *writer, void *context, long rows);
    readstat_compress_t compression;
    const char *date_format;
    double day; /* 1 March 2024 */
    bool labelled;
} kind;

static const kind KINDS[] = {
    {"s.sav", readstat_begin_writing_sav, READSTAT_COMPRESS_ROWS, "ADATE10", 13928630400, true},
    {"s.zsav", readstat_begin_writing_sav, READSTAT_COMPRESS_BINARY, "DATE11", 13928630400, true},
    {"s.por", readstat_begin_writing_por, READSTAT_COMPRESS_NONE, "DATE11", 13928630400, true},
    {"s.dta", readstat_begin_writing_dta, READSTAT_COMPRESS_NONE, "%td", 23436, true},
    {"s.sas7bdat", readstat_begin_writing_sas7bdat, READSTAT_COMPRESS_NONE, "YYMMDDD", 23436, true},
    {"s.xpt", readstat_begin_writing_xport, READSTAT_COMPRESS_NONE, "DATE9", 23436, false},
};

static ssize_t write_bytes(const void *bytes, size_t length, void *file)
{
    return (ssize_t)fwrite(bytes, 1, length, file);
}

static readstat_writer_t *new_writer(bool whole_codes, readstat_label_set_t **labels)
{
    readstat_writer_t *writer = readstat_writer_init();
    (void)readstat_set_data_writer(writer, write_bytes);
    *labels =
        readstat_add_label_set(writer, whole_codes ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, "SEXES");
    for (int code = 1; code <= 2; code++) {
        if (whole_codes) {
            readstat_label_int32_value(*labels, code, code == 1 ? "boy" : "girl");
        } else {
            readstat_label_double_value(*labels, code, code == 1 ? "boy" : "girl");
        }
    }
    return writer;
}

static void finish(readstat_writer_t *writer, FILE *file)
{
    cr_assert_eq(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    cr_assert_eq(fclose(file), 0);
}

static void write_table(const kind *of)
{
    FILE *file = fopen(of->name, "wb");
    readstat_label_set_t *labels = NULL;
    readstat_writer_t *writer = new_writer(of->begin == readstat_begin_writing_dta, &labels);
    readstat_variable_t *id = readstat_add_variable(writer, "ID", READSTAT_TYPE_DOUBLE, 8);
    readstat_variable_t *sex = readstat_add_variable(writer, "SEX", READSTAT_TYPE_DOUBLE, 8);
    readstat_variable_t *seen = readstat_add_variable(writer, "SEEN", READSTAT_TYPE_DOUBLE, 8);
    readstat_variable_set_label_set(sex, labels);
    readstat_variable_set_format(seen, of->date_format);
    if (of->begin == readstat_begin_writing_sas7bdat) {
        readstat_variable_set_format(sex, "SEXES");
    }
    (void)readstat_writer_set_compression(writer, of->compression);
    cr_assert_eq(of->begin(writer, file, 3), READSTAT_OK);
    for (int row = 0; row < 3; row++) {
        cr_assert_eq(readstat_begin_row(writer), READSTAT_OK, "%s", of->name);
        (void)readstat_insert_double_value(writer, id, 90000000001.0 + row);
        (void)(row < 2 ? readstat_insert_double_value(writer, sex, 2 - row)
                       : readstat_insert_missing_value(writer, sex));
        (void)readstat_insert_double_value(writer, seen, of->day);
        cr_assert_eq(readstat_end_row(writer), READSTAT_OK);
    }
    finish(writer, file);
}

static void expect_table(const kind *of)
{
    tw_arena arena = {0};
    tw_roster roster = {.ids.arena = &arena};
    tw_run run;
    tw_error err;
    tw_run_start(&run, 1, 1, NULL);
    cr_assert_eq(tw_roster_read(&arena, of->name, &(tw_roster_rules){0}, &run, &roster, &err), TW_OK, "%s",
                 err.message);
    const tw_column *codes = tw_table_find(roster.table, of->labelled ? "SEX_code" : "SEX");
    cr_assert(codes != NULL && roster.table->rows == 3, "%s", of->name);
    cr_expect(codes->numbers[0] == 2 && codes->numbers[1] == 1 && tw_cell_is_missing(codes, 2));
    cr_expect_str_eq(roster.table->columns[0].texts[2], "90000000003");
    cr_expect_str_eq(tw_table_find(roster.table, "SEEN")->texts[1], "2024-03-01");
    if (of->labelled) {
        cr_expect_str_eq(tw_table_find(roster.table, "SEX")->texts[0], "girl");
    }
    tw_arena_free(&arena);
}

Test(stat_file, every_kind_gives_its_ids_labels_dates_and_missing_values)
{
    char folder[] = "/tmp/tiewise-test-XXXXXX";
    readstat_label_set_t *labels = NULL;
    cr_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    FILE *catalog = fopen("formats.sas7bcat", "wb");
    readstat_writer_t *writer = new_writer(false, &labels);
    cr_assert_eq(readstat_begin_writing_sas7bcat(writer, catalog), READSTAT_OK);
    finish(writer, catalog);
    for (size_t k = 0; k < TW_COUNT(KINDS); k++) {
        write_table(&KINDS[k]);
        expect_table(&KINDS[k]);
        cr_expect_eq(unlink(KINDS[k].name), 0);
    }
    cr_expect(unlink("formats.sas7bcat") == 0 && chdir("/") == 0 && rmdir(folder) == 0);
}
