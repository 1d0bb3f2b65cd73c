/* The options that several commands take. */
#include "commands/call.h"

#define SHARED(member) TW_FIELD(tw_shared_options, member)

enum { HAS_PLOT = 1 << 16, SAVES_FILE = 1 << 17 }; /* beside the bits of tw_command.shared */

static const struct {
    unsigned needs;
    tw_option_group group;
    tw_option option;
} shared_options[] = {
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(nodes), .type = TW_OPTION_STRING, .value = "FILE",
      .doc = "The node table of a network file: ids, then attributes."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(directed), .type = TW_OPTION_FLAG, .doc = "Read a network file as directed."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(undirected), .type = TW_OPTION_FLAG, .doc = "Read a network file as undirected."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(network), .type = TW_OPTION_STRING, .value = "NAME",
      .doc = "The network to use where the data hold several. By default, the first."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(wave), .type = TW_OPTION_INTEGER, .value = "K", .least = 1,
      .doc = "The wave to use where the data hold several, from 1."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(encoding), .type = TW_OPTION_STRING, .value = "NAME",
      .doc = "The encoding of text files, such as windows-1252, unless a manifest gives one. By default, "
             "UTF-8."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(drop_blank), .type = TW_OPTION_STRINGS, .value = "LIST",
      .doc = "Leave out the nodes that have a blank in any of these attributes."}},
    {TW_TAKES_DATA,
     TW_GROUP_DATA,
     {SHARED(blank_level), .type = TW_OPTION_STRINGS, .value = "LIST",
      .doc = "Treat blank as a level of its own in these attributes."}},
    {TW_TAKES_EACH,
     TW_GROUP_DATA,
     {SHARED(each), .type = TW_OPTION_FLAG,
      .doc = "Fit the model to every group by itself, in parallel. `tiewise meta` combines the saved fits."}},
    {TW_TAKES_SEED,
     TW_GROUP_RUN,
     {SHARED(seed), .type = TW_OPTION_INTEGER, .value = "N", .most = 0x1p53 - 1,
      .doc = "Fixes the result, on any number of threads. Without it a seed is drawn and recorded."}},
    {0,
     TW_GROUP_RUN,
     {SHARED(threads), .type = TW_OPTION_INTEGER, .value = "N", .least = 1,
      .doc = "The most threads to use. By default, one for each core."}},
    {TW_FITS,
     TW_GROUP_RUN,
     {SHARED(checkpoint), .type = TW_OPTION_STRING, .value = "STATES",
      .doc = "Keep the fit's progress in this folder. The same call then resumes it, with the same result."}},
    {TW_FITS,
     TW_GROUP_RUN,
     {SHARED(checkpoint_every), .type = TW_OPTION_REAL, .value = "SECONDS", .initial = "5", .most = 1e9,
      .doc = "How often that progress is saved, unless the disk is too slow for that."}},
    {TW_TAKES_SHARD,
     TW_GROUP_RUN,
     {SHARED(shard), .type = TW_OPTION_STRING, .value = "I/N",
      .doc = "Do only part I of N, from 1. It needs a seed; `tiewise merge` joins the saved parts."}},
    {TW_TAKES_SHARD,
     TW_GROUP_RUN,
     {SHARED(slurm), .type = TW_OPTION_INTEGER, .value = "N", .least = 1, .most = TW_MOST_SHARDS,
      .doc = "Submit N parts as a Slurm job array, and a job that merges them into --out."}},
    {TW_TAKES_SHARD,
     TW_GROUP_RUN,
     {SHARED(sbatch), .type = TW_OPTION_REPEATED, .value = "NAME=VALUE",
      .doc = "An option of sbatch for those jobs, such as time=2:00:00. Repeat it for each."}},
    {TW_TAKES_SHARD,
     TW_GROUP_RUN,
     {SHARED(no_submit), .type = TW_OPTION_FLAG, .doc = "Only write the scripts of --slurm."}},
    {HAS_PLOT,
     TW_GROUP_FILES,
     {SHARED(plot), .type = TW_OPTION_STRING, .value = "FILE",
      .doc = "Draw the figure: .svg, .png or .pdf."}},
    {SAVES_FILE,
     TW_GROUP_FILES,
     {SHARED(out), .type = TW_OPTION_STRING, .value = "FILE", .doc = "Save the result."}},
    {TW_SAVES_FOLDER,
     TW_GROUP_FILES,
     {SHARED(out), .type = TW_OPTION_STRING, .value = "DIR", .doc = "The folder for the results."}},
    {TW_FITS,
     TW_GROUP_FILES,
     {SHARED(no_data), .type = TW_OPTION_FLAG, .doc = "Leave the node-level data out of the saved fit."}},
    {0, TW_GROUP_PRINTING, {SHARED(json), .type = TW_OPTION_FLAG, .doc = "Print the result as JSON."}},
    {0,
     TW_GROUP_PRINTING,
     {SHARED(csv), .type = TW_OPTION_STRING, .value = "TABLE", .doc = "Print one of its tables as CSV."}},
};

tw_status tw_command_options(tw_arena *arena, const tw_command *command, tw_listed_option **options,
                             size_t *count)
{
    size_t own = 0;
    while (command->options != NULL && command->options[own].name != NULL) {
        own++;
    }
    tw_listed_option *list = NULL;
    TW_CHECK(TW_NEW(arena, list, own + TW_COUNT(shared_options)));
    size_t listed = 0;
    for (; listed < own; listed++) {
        list[listed] = (tw_listed_option){&command->options[listed], TW_GROUP_COMMAND};
    }
    const unsigned has = command->shared | (command->plot != NULL ? HAS_PLOT : 0) |
                         (command->shared & TW_SAVES_FOLDER ? 0 : SAVES_FILE);
    for (size_t s = 0; s < TW_COUNT(shared_options); s++) {
        if ((shared_options[s].needs & ~has) == 0) {
            list[listed++] = (tw_listed_option){&shared_options[s].option, shared_options[s].group};
        }
    }
    *options = list;
    *count = listed;
    return TW_OK;
}
