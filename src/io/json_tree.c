#include "io/json_tree.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "base/index.h"
#include "base/text.h"

enum { DEEPEST = 16, MOST_KEYS = 20000, POOL_BYTES = 1 << 16 };

typedef struct {
    tw_arena *arena;
    tw_arena scratch;
    tw_json *stack; /* the items of every open array and object */
    size_t count, capacity;
    size_t starts[DEEPEST];
    size_t depth;
    char *pool; /* room for strings */
    size_t room;
    const char *fault;
    bool no_memory;
} builder;

/* The callbacks return 0 to stop the parser. */
static int stop(builder *b, const char *fault)
{
    b->fault = fault;
    b->no_memory = fault == NULL;
    return 0;
}

static int push(builder *b, tw_json item)
{
    if (TW_RESERVE(&b->scratch, b->stack, b->capacity, b->count + 1) != TW_OK) {
        return stop(b, NULL);
    }
    b->stack[b->count++] = item;
    return 1;
}

static int on_null(void *context)
{
    return push(context, (tw_json){.kind = TW_JSON_NULL});
}

static int on_boolean(void *context, int value)
{
    return push(context, (tw_json){.kind = TW_JSON_BOOLEAN, .number = value != 0});
}

static int on_number(void *context, const char *digits, size_t length)
{
    char text[400];
    if (length >= sizeof text) {
        return stop(context, "a number is too long");
    }
    memcpy(text, digits, length);
    text[length] = '\0';
    double number = 0;
    (void)tw_parse_number(text, &number); /* it takes all that JSON does */
    return push(context, (tw_json){.kind = TW_JSON_NUMBER, .number = number});
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    builder *b = context;
    if (memchr(bytes, '\0', length) != NULL) {
        return stop(b, "a string holds a NUL character");
    }
    if (length >= b->room) {
        b->room = length + POOL_BYTES;
        if (TW_NEW(b->arena, b->pool, b->room) != TW_OK) {
            return stop(b, NULL);
        }
    }
    const char *text = memcpy(b->pool, bytes, length);
    b->pool += length + 1;
    b->room -= length + 1;
    return push(b, (tw_json){.kind = TW_JSON_STRING, .text = text});
}

static int on_open(void *context)
{
    builder *b = context;
    if (b->depth == DEEPEST) {
        return stop(b, "it is nested deeper than the limit of 16 levels");
    }
    b->starts[b->depth++] = b->count;
    return 1;
}

static int close_as(builder *b, tw_json_kind kind)
{
    const size_t start = b->starts[--b->depth];
    const size_t count = b->count - start;
    tw_json *items = NULL;
    if (count > 0) {
        if (TW_NEW(b->arena, items, count) != TW_OK) {
            return stop(b, NULL);
        }
        memcpy(items, b->stack + start, count * sizeof *items);
    }
    b->count = start;
    return push(b, (tw_json){.kind = kind, .count = (uint32_t)count, .items = items});
}

static int on_array_end(void *context)
{
    return close_as(context, TW_JSON_ARRAY);
}

static int on_object_end(void *context)
{
    builder *b = context;
    const size_t start = b->starts[b->depth - 1];
    const size_t keys = (b->count - start) / 2;
    if (keys > MOST_KEYS) {
        return stop(b, "an object has more keys than the limit of 20,000");
    }
    tw_arena scratch = {0};
    tw_index seen = {.arena = &scratch};
    tw_status status = TW_OK;
    for (size_t k = start; k < b->count && status == TW_OK; k += 2) {
        size_t number = 0;
        status = tw_index_add(&seen, b->stack[k].text, strlen(b->stack[k].text), &number);
    }
    tw_arena_free(&scratch);
    if (status != TW_OK || seen.count < keys) {
        return stop(b, status == TW_OK ? "an object repeats a key" : NULL);
    }
    return close_as(b, TW_JSON_OBJECT);
}

static tw_status run_parser(yajl_handle parser, builder *b, const char *bytes, size_t length, tw_error *err)
{
    if (yajl_parse(parser, (const unsigned char *)bytes, length) == yajl_status_ok) {
        if (yajl_complete_parse(parser) == yajl_status_ok) {
            return TW_OK;
        }
        return b->no_memory
                   ? TW_NO_MEMORY
                   : tw_fail(err, TW_BAD_INPUT, "%s", length == 0 ? "it is empty" : "it is cut short");
    }
    size_t line = 1;
    for (size_t k = 0; k < yajl_get_bytes_consumed(parser) && k < length; k++) {
        line += bytes[k] == '\n';
    }
    return b->no_memory ? TW_NO_MEMORY
                        : tw_fail(err, TW_BAD_INPUT, "%s (line %zu)",
                                  b->fault != NULL ? b->fault : "it is not valid JSON", line);
}

tw_status tw_json_parse(tw_arena *arena, const char *bytes, size_t length, tw_json *out, tw_error *err)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_string,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_array_end};
    builder b = {.arena = arena};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &b);
    if (parser == NULL) {
        return TW_NO_MEMORY;
    }
    const tw_status status = run_parser(parser, &b, bytes, length, err);
    if (status == TW_OK) {
        *out = b.count > 0 ? b.stack[0] : (tw_json){0};
    }
    yajl_free(parser);
    tw_arena_free(&b.scratch);
    return status;
}

const tw_json *tw_json_get(const tw_json *object, const char *key)
{
    for (size_t k = 0; object != NULL && object->kind == TW_JSON_OBJECT && k < object->count; k += 2) {
        if (strcmp(object->items[k].text, key) == 0) {
            return &object->items[k + 1];
        }
    }
    return NULL;
}
