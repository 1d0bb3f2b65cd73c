#include "io/xml.h"

#include <dlfcn.h>
#include <string.h>

#include "base/locate.h"
#include "io/text_file.h"

enum { ELEMENTS_A_POLL = 1 << 12 };

typedef struct {
    const tw_xml_reader *reader;
    tw_text text;
    size_t depth, opened;
    size_t lines[TW_DEEPEST_XML]; /* of the elements that are open */
    tw_status status;
} stream;

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon != NULL ? colon + 1 : name;
}

bool tw_element_is(const tw_element *element, const char *name)
{
    return element->name[0] == name[0] && strcmp(element->name, name) == 0;
}

const char *tw_element_get(const tw_element *element, const char *name, const char *otherwise)
{
    for (const char **pair = element->attributes; *pair != NULL; pair += 2) {
        if (strcmp(without_prefix(pair[0]), name) == 0) {
            return pair[1];
        }
    }
    return otherwise;
}

static tw_status open_element(stream *s, const tw_element *element)
{
    const tw_xml_reader *reader = s->reader;
    if (s->depth == TW_DEEPEST_XML) {
        return tw_fail_at(reader->err, reader->path, element->line,
                          "elements are nested past the limit of %d.", TW_DEEPEST_XML);
    }
    s->lines[s->depth++] = element->line;
    TW_CHECK(++s->opened % ELEMENTS_A_POLL == 0 ? tw_run_poll(reader->run, 0) : TW_OK);
    return reader->open != NULL ? reader->open(reader->context, element) : TW_OK;
}

static bool on_open(void *context, const char *name, const char **attributes, size_t line)
{
    stream *s = context;
    const char *text = NULL;
    s->status = tw_text_finish(&s->text, &text);
    if (s->status == TW_OK) {
        s->status =
            open_element(s, &(tw_element){without_prefix(name), s->depth, line, attributes, s->text.bytes});
    }
    s->text.length = 0;
    return s->status == TW_OK;
}

static bool on_close(void *context, const char *name)
{
    stream *s = context;
    const char *text = NULL;
    s->depth--;
    s->status = tw_text_finish(&s->text, &text);
    if (s->status == TW_OK && s->reader->close != NULL) {
        const tw_element element = {without_prefix(name), s->depth, s->lines[s->depth], NULL, s->text.bytes};
        s->status = s->reader->close(s->reader->context, &element);
    }
    s->text.length = 0;
    return s->status == TW_OK;
}

static bool on_text(void *context, const char *bytes, size_t length)
{
    stream *s = context;
    tw_text_add_bytes(&s->text, bytes, length);
    s->status = s->text.failed ? TW_NO_MEMORY : TW_OK;
    return s->status == TW_OK;
}

static tw_status explain(const tw_scan_report *report, const char *member, const char *path, tw_error *err)
{
    if (report->end == TW_SCAN_NO_MEMORY) {
        return TW_NO_MEMORY;
    }
    if (report->end == TW_SCAN_TOO_LARGE) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s is over the limit of 1 GB when unpacked. Save the sheet as CSV.", path);
    }
    if (member == NULL) {
        return tw_fail_at(err, path, report->line,
                          "this is not sound XML (%s). Export the file again, in UTF-8.", report->problem);
    }
    return tw_fail(
        err, TW_BAD_INPUT,
        "%s is damaged, has a password or is not an xlsx workbook (%.100s: %s). Open it and save it "
        "again as xlsx, without a password.",
        path, member, report->problem);
}

tw_status tw_xml_read(const tw_xml_source *source, const tw_xml_reader *reader)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    stream s = {.reader = reader, .text.arena = &scratch};
    tw_xml_scanner *scan = NULL;
    tw_scan_report report;
    TW_TRY(tw_load_function("tiewise/xml.so", "tw_xml_scan", &scan, reader->err));
    if (scan == NULL) {
        TW_TRY(tw_fail(reader->err, TW_FAILED,
                       "%s needs the xml module, which did not load (%s). Save the data as CSV, or install "
                       "Expat and libzip and build tiewise again.",
                       reader->path, dlerror()));
    }
    scan(source, &(tw_xml_events){&s, on_open, on_close, on_text}, &report);
    status = report.end <= TW_SCAN_STOPPED ? s.status
                                           : explain(&report, source->member, reader->path, reader->err);
done:
    tw_arena_free(&scratch);
    return status;
}
