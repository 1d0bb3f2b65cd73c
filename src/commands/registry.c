/* Every command, in the order of --help. X(name) lists the tw_name_command of its own file. */
#include <string.h>

#include "commands/command.h"

/* clang-format off */
#define COMMANDS(X) \
    /* Data */ \
    X(datasets) \
    X(import) \
    X(describe) \
    X(data) \
    /* Formulas */ \
    X(stats) \
    X(terms) \
    /* Surveys */ \
    X(balance) \
    X(targets) \
    X(check) \
    /* Fitting */ \
    X(ergm) \
    X(tergm) \
    X(saom) \
    X(simulate) \
    X(select) \
    X(meta) \
    /* Dynamic networks */ \
    X(netest) \
    X(netdx) \
    X(netsim) \
    /* Checking */ \
    X(diagnose) \
    X(gof) \
    X(test) \
    X(interpret) \
    X(predict) \
    /* Reporting */ \
    X(table) \
    X(report) \
    /* Batches and clusters */ \
    X(batch) \
    X(merge) \
    /* The program itself */ \
    X(help)
/* clang-format on */

#define DECLARE(name) extern const tw_command tw_##name##_command;
#define ADDRESS(name) &tw_##name##_command,

COMMANDS(DECLARE)

const tw_command *tw_command_at(size_t index)
{
    static const tw_command *const commands[] = {COMMANDS(ADDRESS)};
    return index < TW_COUNT(commands) ? commands[index] : NULL;
}

tw_status tw_command_find(const char *name, const tw_command **out, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    for (size_t c = 0; tw_command_at(c) != NULL; c++) {
        const tw_command *command = tw_command_at(c);
        if (strcmp(command->name, name) == 0) {
            *out = command;
            return TW_OK;
        }
        tw_nearest_offer(&nearest, command->name);
    }
    tw_error_set(err, "There is no command '%s'.", name);
    if (!tw_suggest(err, &nearest)) {
        tw_error_append(err, " 'tiewise --help' lists the commands.");
    }
    return TW_BAD_INPUT;
}
