/* Streams XML through Expat, from memory or out of a zip archive. */
#include <expat.h>
#include <stdio.h>
#include <zip.h>

#include "io/xml_scan.h"

enum { CHUNK = 1 << 16, LARGEST_CHUNK = 1 << 24 };

typedef struct {
    XML_Parser parser;
    const tw_xml_events *events;
    tw_scan_report *report;
} scan;

static void give_up(tw_scan_report *report, tw_scan_end end, const char *problem)
{
    report->end = end;
    (void)snprintf(report->problem, sizeof report->problem, "%s", problem);
}

/* Expat may deliver a few more events after it is told to stop. */
static bool is_going(const scan *s)
{
    return s->report->end == TW_SCAN_DONE;
}

static void stop(const scan *s)
{
    s->report->end = TW_SCAN_STOPPED;
    (void)XML_StopParser(s->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    const scan *s = context;
    if (is_going(s) &&
        !s->events->open(s->events->context, name, attributes, XML_GetCurrentLineNumber(s->parser))) {
        stop(s);
    }
}

static void on_close(void *context, const char *name)
{
    const scan *s = context;
    if (is_going(s) && !s->events->close(s->events->context, name)) {
        stop(s);
    }
}

static void on_text(void *context, const char *bytes, int length)
{
    const scan *s = context;
    if (is_going(s) && !s->events->text(s->events->context, bytes, (size_t)length)) {
        stop(s);
    }
}

/* Entities and default attributes, which are declared there, let a small file stand for a vast one. */
static void on_doctype(void *context, const char *name, const char *system, const char *public, int declares)
{
    const scan *s = context;
    (void)name, (void)system, (void)public;
    if (declares) {
        stop(s);
        give_up(s->report, TW_SCAN_BAD_XML, "declarations within a DOCTYPE are not read");
    }
}

static void note_result(const scan *s, enum XML_Status status)
{
    s->report->line = XML_GetCurrentLineNumber(s->parser);
    if (status != XML_STATUS_OK && is_going(s)) {
        const enum XML_Error code = XML_GetErrorCode(s->parser);
        give_up(s->report, code == XML_ERROR_NO_MEMORY ? TW_SCAN_NO_MEMORY : TW_SCAN_BAD_XML,
                XML_ErrorString(code));
    }
}

/* Older versions of Expat start a long token again with each chunk, so chunks grow. */
static size_t next_chunk(size_t done)
{
    return done < CHUNK ? CHUNK : done < LARGEST_CHUNK ? done : LARGEST_CHUNK;
}

static void scan_bytes(const scan *s, const char *bytes, size_t length)
{
    size_t done = 0;
    do {
        const size_t size = length - done < next_chunk(done) ? length - done : next_chunk(done);
        note_result(s, XML_Parse(s->parser, bytes + done, (int)size, done + size == length));
        done += size;
    } while (done < length && is_going(s));
}

static void blame_archive(tw_scan_report *report, zip_error_t *error)
{
    const int code = zip_error_code_zip(error);
    give_up(report,
            code == ZIP_ER_MEMORY  ? TW_SCAN_NO_MEMORY
            : code == ZIP_ER_NOENT ? TW_SCAN_NO_MEMBER
                                   : TW_SCAN_BAD_ARCHIVE,
            zip_error_strerror(error));
}

/* The size that the archive declares may be false, so the bytes are counted as they come. */
static void scan_file(const scan *s, zip_file_t *file, size_t declared)
{
    size_t done = 0;
    for (zip_int64_t got = 1; got > 0 && is_going(s); done += (size_t)got) {
        void *buffer = XML_GetBuffer(s->parser, (int)next_chunk(done));
        if (buffer == NULL) {
            s->report->end = TW_SCAN_NO_MEMORY;
            return;
        }
        got = zip_fread(file, buffer, next_chunk(done));
        if (got < 0) {
            blame_archive(s->report, zip_file_get_error(file));
            return;
        }
        if ((size_t)got > declared - done) {
            give_up(s->report, TW_SCAN_BAD_ARCHIVE, "a part is longer than it claims");
            return;
        }
        note_result(s, XML_ParseBuffer(s->parser, (int)got, got == 0));
    }
}

static void scan_member(const scan *s, zip_t *archive, const tw_xml_source *source)
{
    zip_stat_t about;
    if (zip_stat(archive, source->member, ZIP_FL_NOCASE, &about) != 0) {
        blame_archive(s->report, zip_get_error(archive));
        return;
    }
    if (about.size > TW_MOST_UNPACKED_BYTES) {
        s->report->end = TW_SCAN_TOO_LARGE;
        return;
    }
    zip_file_t *file = zip_fopen_index(archive, about.index, 0);
    if (file == NULL) {
        blame_archive(s->report, zip_get_error(archive));
        return;
    }
    scan_file(s, file, about.size);
    (void)zip_fclose(file);
}

static void scan_archive(const scan *s, const tw_xml_source *source)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *bytes = zip_source_buffer_create(source->bytes, source->length, 0, &error);
    zip_t *archive = bytes != NULL ? zip_open_from_source(bytes, ZIP_RDONLY, &error) : NULL;
    if (archive != NULL) {
        scan_member(s, archive, source);
        zip_discard(archive);
    } else {
        blame_archive(s->report, &error);
        zip_source_free(bytes);
    }
    zip_error_fini(&error);
}

__attribute__((visibility("default"))) tw_xml_scanner tw_xml_scan;

void tw_xml_scan(const tw_xml_source *source, const tw_xml_events *events, tw_scan_report *report)
{
    scan s = {XML_ParserCreate(NULL), events, report};
    *report = (tw_scan_report){.end = s.parser != NULL ? TW_SCAN_DONE : TW_SCAN_NO_MEMORY};
    if (s.parser == NULL) {
        return;
    }
    XML_SetUserData(s.parser, &s);
    XML_SetElementHandler(s.parser, on_open, on_close);
    XML_SetCharacterDataHandler(s.parser, on_text);
    XML_SetStartDoctypeDeclHandler(s.parser, on_doctype);
    if (source->member != NULL) {
        scan_archive(&s, source);
    } else {
        scan_bytes(&s, source->bytes, source->length);
    }
    XML_ParserFree(s.parser);
}
