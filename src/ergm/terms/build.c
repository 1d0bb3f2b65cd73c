#include "ergm/terms/build.h"

#include "ergm/terms/geometric.h"

TW_PRINTF(2, 0) static const char *words_of(tw_build *build, const char *format, va_list arguments)
{
    tw_text text = {.arena = build->arena};
    const char *words = "";
    tw_text_vprintf(&text, format, arguments);
    build->out_of_memory |= tw_text_finish(&text, &words) != TW_OK;
    return words;
}

const char *tw_words(tw_build *build, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *words = words_of(build, format, arguments);
    va_end(arguments);
    return words;
}

tw_status tw_add_statistic(tw_build *build, tw_statistic statistic)
{
    tw_term *term = build->term;
    const size_t place = term->count;
    if (place == build->room) {
        return tw_refuse(build, NULL,
                         "This takes the model past %d statistics, which is the most it may have.",
                         TW_MOST_STATISTICS);
    }
    TW_CHECK(TW_RESERVE(build->arena, term->names, build->capacity[0], place + 1));
    TW_CHECK(TW_RESERVE(build->arena, term->meanings, build->capacity[1], place + 1));
    TW_CHECK(TW_RESERVE(build->arena, term->empty, build->capacity[2], place + 1));
    TW_CHECK(TW_RESERVE(build->arena, term->lowest, build->capacity[3], place + 1));
    TW_CHECK(TW_RESERVE(build->arena, term->highest, build->capacity[4], place + 1));
    const bool independent = term->reach == TW_READS_NO_TIES;
    term->names[place] = statistic.name;
    term->meanings[place] = statistic.meaning;
    term->empty[place] = statistic.empty;
    term->lowest[place] = independent ? -INFINITY : statistic.lowest;
    term->highest[place] = independent ? INFINITY : statistic.highest;
    term->count++;
    return TW_OK;
}

tw_status tw_add_key(tw_build *build, const double *values, bool ordered)
{
    tw_term *term = build->term;
    TW_CHECK(TW_RESERVE(build->arena, term->keys, build->capacity[5], term->key_count + 1));
    term->keys[term->key_count++] = (tw_key){values, ordered};
    return TW_OK;
}

tw_status tw_set_change(tw_build *build, tw_change change, const void *self, size_t size)
{
    void *copy = tw_arena_alloc(build->arena, 1, size);
    if (copy == NULL) {
        return TW_NO_MEMORY;
    }
    build->term->change = change;
    build->term->self = memcpy(copy, self, size);
    return TW_OK;
}

void tw_build_blame(tw_build *build, const char *argument, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tw_error_set(build->err, "%s", words_of(build, format, arguments));
    va_end(arguments);
    tw_build_locate(build, argument, TW_BAD_INPUT);
}

tw_status tw_build_locate(tw_build *build, const char *argument, tw_status status)
{
    if (status == TW_BAD_INPUT) {
        const tw_expr *given = tw_arg_given(build, argument);
        tw_error_prepend(build->err, "%s: ", build->call->text);
        tw_span_show(given != NULL ? given->span : build->call->span, build->err);
    }
    return status;
}

tw_mode tw_build_mode(const tw_build *build)
{
    if (build->frame.first_mode == 0 || build->type->ends == TW_BOTH_ENDS) {
        return TW_ALL_NODES;
    }
    return build->type->ends == TW_TAIL ? TW_FIRST_MODE : TW_SECOND_MODE;
}

tw_node_range tw_mode_nodes(tw_frame frame, tw_mode mode)
{
    const tw_node first = mode == TW_SECOND_MODE ? frame.first_mode : 0;
    return (tw_node_range){first, mode == TW_FIRST_MODE ? frame.first_mode : frame.size - first};
}

tw_end_words tw_build_end_words(const tw_build *build)
{
    static const tw_end_words words[2][3] = {
        {{"", "nodes", "ties"}, {"o", "nodes", "outgoing ties"}, {"i", "nodes", "incoming ties"}},
        {{"", "nodes", "ties"}, {"b1", "first-mode nodes", "ties"}, {"b2", "second-mode nodes", "ties"}},
    };
    return words[build->frame.first_mode > 0][build->type->ends];
}

static tw_status check_network(const tw_build *build)
{
    const tw_term_type *type = build->type;
    const unsigned kind = tw_frame_kind(build->frame);
    if ((type->networks & (kind | TW_SEVERAL)) != 0) {
        return TW_OK;
    }
    tw_error_set(build->err, "%s is for %s networks, but this one is %s.", build->call->text,
                 tw_networks_name(type->networks), tw_networks_name(kind));
    if (type->elsewhere != NULL) {
        tw_error_append(build->err, " See %s.", type->elsewhere);
    }
    return tw_point_at(build->call->span, build->err);
}

static tw_status match_arguments(tw_build *build)
{
    const tw_term_type *type = build->type;
    const size_t count = tw_term_type_argument_count(type);
    const char *names[TW_MOST_ARGUMENTS] = {0};
    if (count > 0 && strcmp(type->args[0].name, "...") == 0) {
        return TW_OK;
    }
    for (size_t a = 0; a < count; a++) {
        names[a] = type->args[a].name;
    }
    TW_CHECK(tw_expr_match(build->call, names, count, build->given, build->err));
    for (size_t a = 0; a < count; a++) {
        if (type->args[a].initial == NULL && tw_arg_given(build, names[a]) == NULL) {
            return tw_fail_at(build->call->span, build->err, "%s needs its argument '%s', as in %s.",
                              build->call->text, names[a], type->example);
        }
    }
    return TW_OK;
}

tw_status tw_build_open(tw_scope *scope, const tw_view *view, const tw_term_type *type, const tw_expr *call,
                        tw_term *term, tw_build *out)
{
    *out = (tw_build){.arena = scope->arena,
                      .err = scope->err,
                      .view = view,
                      .frame = view->frame,
                      .scope = scope,
                      .type = type,
                      .call = call,
                      .term = term,
                      .room = SIZE_MAX};
    *term = (tw_term){0};
    TW_CHECK(check_network(out));
    TW_CHECK(match_arguments(out));
    return tw_expr_source(out->arena, call, &term->source);
}

tw_status tw_refuse_size(const tw_scope *scope, const tw_expr *expr)
{
    return tw_fail_at(expr->span, scope->err,
                      "This takes the model past %d statistics, which is the most it may have.",
                      TW_MOST_STATISTICS);
}

tw_status tw_terms_add(tw_scope *scope, const tw_expr *expr, const tw_term *term, tw_terms *terms)
{
    scope->made += term->count;
    if (terms->statistics + term->count > TW_MOST_STATISTICS ||
        scope->made > (size_t)10 * TW_MOST_STATISTICS) {
        return tw_refuse_size(scope, expr);
    }
    TW_CHECK(TW_RESERVE(scope->arena, terms->items, terms->capacity, terms->count + 1));
    terms->items[terms->count] = *term;
    terms->items[terms->count++].first = terms->statistics;
    terms->statistics += term->count;
    return TW_OK;
}

tw_status tw_build_terms(tw_scope *scope, const tw_view *view, const tw_expr *call, tw_terms *out)
{
    const tw_term_type *type = tw_term_type_find(call->text, scope->err);
    if (type == NULL) {
        const tw_span name = {call->span.source, call->span.start, call->span.start + strlen(call->text)};
        return tw_point_at(name, scope->err);
    }
    tw_build build;
    tw_term term;
    TW_CHECK(tw_build_open(scope, view, type, call, &term, &build));
    build.room = TW_MOST_STATISTICS - out->statistics;
    const tw_status status = type->expand != NULL ? type->expand(&build, out) : type->setup(&build);
    TW_CHECK(build.out_of_memory ? TW_NO_MEMORY : status);
    if (type->expand != NULL) {
        return TW_OK;
    }
    term.trend = term.curved ? TW_NO_TREND : type->trend;
    TW_CHECK(term.curved && scope->parametric && term.curve == NULL ? tw_free_decay(&build) : TW_OK);
    for (size_t s = 0; s < term.count; s++) {
        /* A count that cannot arise, such as triangles in a group of two, is at its lowest only, as in ergm.
         */
        term.highest[s] = term.highest[s] > term.lowest[s] ? term.highest[s] : INFINITY;
    }
    return term.count > 0 ? tw_terms_add(scope, call, &term, out)
                          : tw_refuse(&build, NULL, "It has no statistics on this network.");
}
