#include "commands/subcall.h"

#include <math.h>

#include "commands/checkpoint.h"

static tw_status set_options(const tw_command *command, const tw_subcall *call, tw_request *step,
                             tw_error *err)
{
    void *own = tw_arena_alloc(step->arena, 1, command->options_size);
    TW_CHECK(own != NULL ? TW_NEW(step->arena, step->given.items, call->setting_count) : TW_NO_MEMORY);
    step->options = own;
    for (const tw_option *option = command->options; option != NULL && option->name != NULL; option++) {
        TW_CHECK(option->initial != NULL ? tw_option_parse(step->arena, option, option->initial, own, err)
                                         : TW_OK);
    }
    for (size_t k = 0; k < call->setting_count; k++) {
        const tw_setting setting = call->settings[k];
        const tw_option *option = command->options;
        while (option != NULL && option->name != NULL && !tw_option_is_named(option, setting.name)) {
            option++;
        }
        if (option == NULL || option->name == NULL) {
            return tw_fail(err, TW_BAD_INPUT, "%s does not apply to a model that %s fits. Leave it out.",
                           tw_option_flag(&(tw_option){.name = setting.name}).text, command->name);
        }
        TW_CHECK(tw_option_parse(step->arena, option, setting.value, own, err));
        step->given.items[step->given.count++] = option->name;
    }
    return TW_OK;
}

tw_status tw_subcall_run(const tw_request *request, const tw_subcall *call, tw_result **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_command *command = NULL;
    tw_request step = {.arena = &arena,
                       .arguments = call->arguments,
                       .data = request->data,
                       .group = call->data,
                       .held_fit = call->fit,
                       .keeps_data = true,
                       .command_line = request->command_line,
                       .run = request->run,
                       .checkpoint = request->checkpoint};
    TW_TRY(tw_command_find(call->command, &command, err));
    TW_TRY(set_options(command, call, &step, err));
    TW_TRY(tw_result_new(command->name, out));
    status = tw_checkpoint_run(command, &step, *out, err);
done:
    /* Each step has its own time limit, and its stage may be named in its arena. */
    tw_run_limit_time(request->run, INFINITY);
    tw_run_stage(request->run, NULL, 0);
    tw_arena_free(&arena);
    return status;
}
