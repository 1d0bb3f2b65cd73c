/* A result to and from files and bytes, after the call that made it. */
#include <string.h>

#include "commands/call.h"
#include "commands/fit_file.h"
#include "commands/saom_withdrawn.h"
#include "io/file.h"
#include "io/result_file.h"
#include "report/figure.h"
#include "report/text.h"
#include "table/stack.h"

/* Ends what tw_locale_enter began, whether or not that succeeded. */
static tw_status finish(tw_locale *locale, tw_status status, tw_error *err)
{
    tw_locale_leave(locale);
    if (status == TW_NO_MEMORY) {
        tw_error_set(err, "There is not enough memory.");
    } else if (status != TW_OK) {
        tw_make_harmless(err->message);
    }
    return status;
}

void tw_bytes_free(tw_bytes *bytes)
{
    tw_arena_free(&(tw_arena){bytes->owner});
    *bytes = (tw_bytes){0};
}

/* Hands over the text with its arena, or frees that. */
static tw_status hand_over(tw_status status, tw_text *text, tw_bytes *out)
{
    *out = (tw_bytes){0};
    status = status == TW_OK ? tw_text_finish(text, &out->bytes) : status;
    out->length = text->length;
    out->owner = text->arena->newest;
    if (status != TW_OK) {
        tw_bytes_free(out);
    }
    return status;
}

tw_status tw_result_to_bytes(const tw_result *result, bool with_data, tw_bytes *out, tw_error *err)
{
    tw_locale locale;
    tw_arena arena = {0};
    tw_text json = {.arena = &arena};
    tw_status status = tw_locale_enter(&locale);
    status = status == TW_OK ? tw_result_to_saved_json(result, with_data, &json) : status;
    return finish(&locale, hand_over(status, &json, out), err);
}

/* Takes the status of reading the result, and frees that if it cannot be given. */
static tw_status annotate(tw_status status, tw_result **result)
{
    TW_CHECK(status);
    status = tw_note_withdrawn(*result);
    if (status != TW_OK) {
        tw_result_destroy(*result);
        *result = NULL;
    }
    return status;
}

tw_status tw_result_from_bytes(const char *bytes, size_t length, tw_result **out, tw_error *err)
{
    tw_locale locale;
    *out = NULL;
    const tw_status status = tw_locale_enter(&locale);
    return finish(
        &locale,
        status == TW_OK ? annotate(tw_result_parse("The text", bytes, length, out, err), out) : status, err);
}

tw_status tw_result_load(const char *path, tw_result **out, tw_error *err)
{
    tw_locale locale;
    *out = NULL;
    const tw_status status = tw_locale_enter(&locale);
    return finish(&locale, status == TW_OK ? annotate(tw_result_read(path, out, err), out) : status, err);
}

tw_status tw_result_save(const tw_result *result, const char *path, bool with_data, tw_error *err)
{
    tw_status status = TW_OK;
    tw_locale locale;
    tw_bytes file = {0};
    const tw_command *command = NULL;
    TW_TRY(tw_locale_enter(&locale));
    if (result->document != NULL && tw_command_find(result->kind, &command, err) == TW_OK &&
        (command->shared & TW_SAVES_DOCUMENT)) {
        file = (tw_bytes){.bytes = result->document, .length = strlen(result->document)};
    } else {
        TW_TRY(tw_result_to_bytes(result, with_data, &file, err));
    }
    status = tw_file_write(path, file.bytes, file.length, err);
done:
    tw_bytes_free(&file);
    return finish(&locale, status, err);
}

tw_status tw_result_draw(const tw_result *result, const char *name, tw_bytes *out, tw_error *err)
{
    tw_locale locale;
    tw_arena arena = {0};
    tw_text file = {.arena = &arena};
    tw_status status = tw_locale_enter(&locale);
    if (status == TW_OK) {
        status = result->figure != NULL ? tw_figure_encode(result->figure, name, &file, err)
                                        : tw_fail(err, TW_BAD_INPUT, "This result holds no figure.");
    }
    return finish(&locale, hand_over(status, &file, out), err);
}

tw_status tw_result_save_figure(const tw_result *result, const char *path, tw_error *err)
{
    tw_status status = TW_OK;
    tw_locale locale;
    tw_bytes file = {0};
    TW_TRY(tw_locale_enter(&locale));
    TW_TRY(tw_result_draw(result, path, &file, err));
    status = tw_file_write(path, file.bytes, file.length, err);
done:
    tw_bytes_free(&file);
    return finish(&locale, status, err);
}

const tw_result *tw_result_data(const tw_result *result)
{
    return result->data;
}

static tw_status data_of_group(const tw_result *whole, const char *group, tw_result **out, tw_error *err)
{
    const tw_table *groups = tw_result_get_table(whole, "groups");
    const tw_column *names = tw_table_find(groups, "name");
    for (size_t g = 0; names != NULL && names->type == TW_TEXT && g < groups->rows; g++) {
        if (names->texts[g] != NULL && strcmp(names->texts[g], group) == 0) {
            const char *prefix = NULL;
            TW_CHECK(tw_result_new("data", out));
            TW_CHECK(tw_printf(&(*out)->arena, &prefix, "group.%zu.", g + 1));
            return tw_result_copy_prefixed(whole, prefix, *out);
        }
    }
    return tw_fail(err, TW_BAD_INPUT, "The data have no group '%s'.", group);
}

tw_status tw_result_group(const tw_result *result, const char *group, tw_result **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_locale locale;
    tw_result *part = NULL;
    *out = NULL;
    TW_TRY(tw_locale_enter(&locale));
    TW_TRY(strcmp(result->kind, "data") == 0 ? data_of_group(result, group, &part, err)
                                             : tw_fit_of_group(result, "The result", group, &part, err));
    part->edited = result->edited;
    *out = part;
    part = NULL;
done:
    tw_result_destroy(part);
    return finish(&locale, status, err);
}
