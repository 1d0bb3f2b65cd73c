/* What the library and the module of XML share. */
#ifndef TW_IO_XML_SCAN_H
#define TW_IO_XML_SCAN_H

#include <stdbool.h>
#include <stddef.h>

enum { TW_MOST_UNPACKED_BYTES = 1000000000 }; /* of one file in an archive */

typedef struct {
    const char *bytes;
    size_t length;
    const char *member; /* if not NULL, the bytes are a zip archive and this is the file within it */

} tw_xml_source;

/* Each returns false to stop the scan. Attributes are names and values by turns, ending in NULL. */
typedef struct {
    void *context;
    bool (*open)(void *context, const char *name, const char **attributes, size_t line);
    bool (*close)(void *context, const char *name);
    bool (*text)(void *context, const char *bytes, size_t length);
} tw_xml_events;

typedef enum {
    TW_SCAN_DONE,
    TW_SCAN_STOPPED,
    TW_SCAN_NO_MEMORY,
    TW_SCAN_BAD_XML,
    TW_SCAN_BAD_ARCHIVE,
    TW_SCAN_NO_MEMBER,
    TW_SCAN_TOO_LARGE
} tw_scan_end;

typedef struct {
    tw_scan_end end;
    size_t line;
    char problem[100]; /* with bad XML or a bad archive */
} tw_scan_report;

typedef void tw_xml_scanner(const tw_xml_source *source, const tw_xml_events *events, tw_scan_report *report);

#endif
