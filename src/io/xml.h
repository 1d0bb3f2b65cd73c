/* XML as a stream of elements, through the module that is loaded on first use. */
#ifndef TW_IO_XML_H
#define TW_IO_XML_H

#include "base/run.h"
#include "base/text.h"
#include "io/xml_scan.h"

enum { TW_DEEPEST_XML = 64 };

typedef struct {
    const char *name;        /* without a prefix */
    size_t depth, line;      /* the root's depth is 0 */
    const char **attributes; /* as it opens */
    char *text;              /* what came since the last tag, which the reader may change */
} tw_element;

typedef struct {
    const char *path; /* for messages */
    tw_run *run;
    tw_error *err;
    void *context;
    tw_status (*open)(void *context, const tw_element *element); /* either may be NULL */
    tw_status (*close)(void *context, const tw_element *element);
} tw_xml_reader;

tw_status tw_xml_read(const tw_xml_source *source, const tw_xml_reader *reader);

bool tw_element_is(const tw_element *element, const char *name);

/* The value of the attribute that has this name under any prefix; else `otherwise`. */
const char *tw_element_get(const tw_element *element, const char *name, const char *otherwise);

#endif
