/* The expected values are those that R gives. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "expr/builtin.h"

static tw_status look_up(tw_scope *scope, const char *name, tw_value *out)
{
    if (strcmp(name, "x") != 0 && strcmp(name, "F") != 0) {
        return tw_fail(scope->err, TW_BAD_INPUT, "Unknown variable.");
    }
    *out = tw_value_of_column(scope->context, 0, 4);
    return TW_OK;
}

/* The value's cells joined by spaces, or the message. */
static tw_status evaluate(tw_arena *arena, const char *source, const char **out, tw_error *err)
{
    double numbers[] = {4, NAN, 1, 7};
    tw_column x = {.type = TW_REAL, .numbers = numbers};
    tw_scope scope = {.arena = arena, .err = err, .lookup = look_up, .context = &x, .rows = 4};
    const tw_expr *expr = NULL;
    tw_value value = {0};
    tw_text text = {.arena = arena};
    *out = err->message;
    TW_CHECK(tw_expr_parse(arena, source, &expr, err));
    TW_CHECK(tw_evaluate(&scope, expr, &value));
    TW_CHECK(tw_value_to_text(&scope, &value));
    for (size_t k = 0; k < value.count && value.kind == TW_VALUE_VECTOR; k++) {
        tw_text_printf(&text, "%s%s", k > 0 ? " " : "",
                       value.cells.texts[k] != NULL ? value.cells.texts[k] : "NA");
    }
    return tw_text_finish(&text, out);
}

static void expect(const char *source, tw_status status, const char *expected)
{
    tw_arena arena = {0};
    tw_error err = {0};
    const char *found = NULL;
    const tw_status given = evaluate(&arena, source, &found, &err);
    cr_expect(given == status &&
                  (status == TW_OK ? strcmp(found, expected) == 0 : strstr(found, expected) != NULL),
              "%.100s gave %s", source, found);
    tw_arena_free(&arena);
}

Test(expr, values_are_those_of_r)
{
    static const char *const cases[][2] = {
        {"1 + 2 * 3 - 4 / 8", "6.5"},
        {"-2^2", "-4"},
        {"2^3^2", "512"},
        {"2**-1", "0.5"},
        {"-1:2", "-1 0 1 2"},
        {"-(1:2)", "-1 -2"},
        {"3:1 * 2", "6 4 2"},
        {"8 - 2 - 1", "5"},
        {"2 * 7 %% 4", "6"},
        {"c(-7 %% 3, -7 %/% 3)", "2 -3"},
        {"!1 > 2", "TRUE"},
        {"T | FALSE & FALSE", "TRUE"},
        {"c(NA & FALSE, NA | TRUE, NA & TRUE)", "FALSE TRUE NA"},
        {"c(1e-2, .5, 2L, -Inf, NULL)", "0.01 0.5 2 -Inf"},
        {"c(1, 'a', TRUE)", "1 a TRUE"},
        {"'it\\'s'", "it's"},
        {"c('a', 'b') < 'b'", "TRUE FALSE"},
        {"'9' == 9", "TRUE"},
        {"`x` >= 4", "TRUE NA FALSE TRUE"},
        {"F[1]", "4"},
        {"x[-(1:2)]", "1 7"},
        {"x[c(4, 1)]", "7 4"},
        {"x[c(TRUE, FALSE)]", "4 1"},
        {"x %in% c(1, 4)", "TRUE FALSE TRUE FALSE"},
        {"ifelse(is.na(x), 0, x)", "4 0 1 7"},
        {"c(mean(x), mean(x, na.rm=TRUE), sd(x, TRUE))", "NA 4 3"},
        {"c(min(3, 1:2), max(x, na.rm=T), sum(1:4), median(c(9, 1, 2, 4)))", "1 7 10 3"},
        {"scale(x)", "0 NA -1 1"},
        {"c(log(exp(2)), log(base=2, 8), sqrt(abs(-9)), round(2.5), round(1.26, 1))", "2 3 3 2 1.3"},
        {"pmax(x, 3)", "4 NA 3 7"},
        {"matrix(1:6, 2, byrow=TRUE)", "1 4 2 5 3 6"},
        {"rbind(1:2, 0)", "1 0 2 0"},
        {"rep(1:2, 2, each=2)", "1 1 2 2 1 1 2 2"},
        {"seq(0, 0.3, by=0.1)", "0 0.1 0.2 0.3"},
        {"paste('a', 1:2, sep='_')", "a_1 a_2"},
        {"as.integer(c('2.9', '-1'))", "2 -1"},
        {"length(list(1, ~a, NULL))", "3"},
        {"1 + # one\r\n\t2\u00A0", "3"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        expect(cases[k][0], TW_OK, cases[k][1]);
    }
}

Test(expr, functions_give_what_those_of_r_do)
{
    static const char *const cases[][2] = {
        {"cut(x, c(0, 4, Inf))", "(0,4] NA (0,4] (4,Inf]"},
        {"cut(x, 3)", "(3,5] NA (0.994,3] (5,7.01]"},
        {"cut(x, c(1, 4, 7), include.lowest=TRUE, right=FALSE)", "[4,7] NA [1,4) [4,7]"},
        {"cut(x, c(7, 1, 4), c('low', 'high'), TRUE)", "low NA low high"},
        {"cut(x, c(1, 4, 7), FALSE)", "1 NA NA 2"},
        {"cut(1000.5, c(1000, 1001, 2000))", "(1000,1001]"},
        {"c(10, 20)[cut(1:3, 2)]", "10 10 20"},
        {"findInterval(x, c(1, 4, 4, 9))", "3 NA 1 3"},
        {"as.integer(factor(c('b', 'a', 'c'), levels=c('c', 'b')))", "2 NA 1"},
        {"levels(factor(x, labels=c('one', 'more', 'more')))", "one more"},
        {"levels(relevel(factor(x), '7'))", "7 1 4"},
        {"as.integer(interaction(c('b', 'a', 'a'), c(1, 1, 2)))", "2 1 3"},
        {"round(poly(c(1, 2, 4, 8), 2), 6)",
         "-0.512878 -0.326377 0.046625 0.792629 0.529627 -0.105925 -0.767959 0.344258"},
        {"poly(1:2, 3, raw=TRUE)", "1 2 1 4 1 8"},
        {"quantile(x, c(0, 0.3, 1), na.rm=TRUE)", "1 2.8 7"},
        {"c(IQR(1:6), var(1:4), range(x, na.rm=TRUE), prod(2:4), diff(c(1, 4)), cumsum(1:2))",
         "2.5 1.66666666666667 1 7 24 3 1 3"},
        {"c(any(x > 5), all(x > 5), any(x > 9), all(x > 0, na.rm=TRUE), xor(1, 0))",
         "TRUE FALSE NA TRUE TRUE"},
        {"c(scale(1:3, scale=FALSE), scale(1:3, 1, 2), round(scale(c(3, 4), FALSE), 3))",
         "-1 0 1 0 0.5 1 0.6 0.8"},
        {"c(pmin(x, 5, 1:4), pmax(x, 2, na.rm=TRUE), signif(1234, 2), plogis(0), qlogis(0.5))",
         "1 NA 1 4 4 2 2 7 1200 0.5 0"},
        {"c(sort(x), sort(x, TRUE), order(x), rank(c(2, 1, 2)), which(x > 1), which.max(x), which.min(x))",
         "1 4 7 7 4 1 3 1 4 2 2.5 1 2.5 1 4 4 3"},
        {"c(unique(c(3, 1, 3)), union(2:1, 2:3), intersect(3:1, 1:2), setdiff(c(1, 1, 2), 2), match(x, 7:4))",
         "3 1 2 1 3 2 1 1 4 NA NA 1"},
        {"c(rev(1:2), head(1:4, -3), tail(1:4, 2), replace(1:3, -2, 0))", "2 1 1 3 4 0 2 0"},
        {"names(which(table(c('b', 'a', 'b', 'c', 'c')) > 1))", "b c"},
        {"c(a=1, b=2)[c('b', 'a', 'b')]", "2 1 2"},
        {"c(rep(1:2, c(2, 1)), rep(1:2, length.out=3), seq(2), seq(0, 1, length.out=3), seq_len(0), "
         "seq_along(x))",
         "1 1 2 1 2 1 1 2 0 0.5 1 1 2 3 4"},
        {"c(t(matrix(1:6, 2)), matrix(1:6, 2)[2, ], cbind(a=1:2, b=3:4)[, 'b'], rowMeans(cbind(1:2, 3:4)))",
         "1 3 5 2 4 6 2 4 6 3 4 2 3"},
        {"c(upper.tri(diag(2)), lower.tri(diag(2), TRUE), row(diag(2)) < col(diag(2)))",
         "FALSE FALSE TRUE FALSE TRUE TRUE FALSE TRUE FALSE FALSE TRUE FALSE"},
        {"c(outer(1:2, 3:4), outer(1:2, 1:2, '-'), outer(1:2, 1:2, pmax))", "3 6 4 8 0 1 -1 0 1 2 2 2"},
        {"c(ave(1:4, c('a', 'b', 'a', 'a'), FUN=max), ave(1:4, c(1, 1, 2, 2)))", "4 2 4 4 1.5 1.5 3.5 3.5"},
        {"c(list(a=1, b=2:3)$b, list(1, 5)[[2]], unlist(list(7, list(8, 9))), length(c(~a, 1:2)))",
         "2 3 5 7 8 9 3"},
        {"sapply(1:3, function(k) if (k > 2) 'high' else if (k > 1) 'middle' else 'low')", "low middle high"},
        {"sapply(1:3, \\(k, by=10) { if (k == 2) return(0); y <- k * by; y = y + 1; y })", "11 0 31"},
        {"{ k <- 2; f <- function(y) y * k; sapply(lapply(1:2, f), f) }", "4 8"},
        {"c(4 |> sqrt() |> c(1), 9 %>% sqrt, 2 %>% c(1, .), base::abs(-1))", "2 1 3 1 2 1"},
        {"c(toupper('a\u00E9'), tolower('\u00C9'), substr('\u00E9ab', 1, 2), substring('abc', 2), "
         "nchar('\u00E9a'))",
         "A\u00C9 \u00E9 \u00E9a bc 2"},
        {"c(startsWith('ab', 'a'), endsWith('b', 'ab'), grepl('^[[:upper:]]\\\\d+$', c('A12', 'A', 'a1')), "
         "grepl('a', 'A', TRUE))",
         "TRUE FALSE TRUE FALSE FALSE TRUE"},
        {"c(sub('(.)(b+)', '\\\\2\\\\1', '\u00E9bbab'), gsub('.', '_', 'a.b.', fixed=TRUE), gsub('b+', 'X', "
         "'abc'), gsub('^a', '', 'aaa'))",
         "bb\u00E9ab a_b_ aXc aa"},
        {"c(paste0(letters[1:2], 1:2, collapse='+'), LETTERS[26], signif(.Machine$double.eps, 3))",
         "a1+b2 Z 2.22e-16"},
        {"{ y <- 1; f <- function(z) { y <- y * z; y }; y <- 2; c(f(3), y) }", "6 2"},
        {"{ y <- 1; z <- if (y > 0) { y <- 2; 3 }; y + z }", "5"},
        {"gsub('b*', 'X', c('abc', 'ab'))", "XaXcX XaX"},
        {"grepl('^\\\\d{4}-\\\\d{2}-\\\\d{2} \\\\d{2}:\\\\d{2}:\\\\d{2}$', '2020-01-02 03:04:05')", "TRUE"},
        {"{ f <- cut(c(1, 3), 0:3); c(table(f), as.integer(as.factor(f)), as.integer(interaction(f, 1:2))) }",
         "1 0 1 1 3 1 6"},
        {"{ f <- factor(c(9, 5)); c(as.integer(rep(f, 2)), as.integer(c(f)), as.integer(replace(f, 1, 5))) }",
         "2 1 2 1 2 1 1 1"},
        {"{\n a <- 1\n -2\n a +\n (3\n + 4) }", "8"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        expect(cases[k][0], TW_OK, cases[k][1]);
    }
}

Test(expr, errors_name_the_cause_and_the_place)
{
    static const char *const cases[][2] = {
        {" # nothing", "empty"},
        {"1 +", "Something must follow this.\n  1 +\n    ^"},
        {"c(1,\n  log(2", "never closed.\n    log(2\n       ^"},
        {"1)", "never opened"},
        {"1 2", "Expected an operator"},
        {"c('\u00E9', yy)", "\n  c('\u00E9', yy)\n         ^^"},
        {"c(\u2018a\u2019)", "curly quote"},
        {"c('a\u2019)", "curly quote"},
        {"'a", "quote is never closed"},
        {"\u22121", "dash"},
        {"x = 1", "write =="},
        {"x<-1", "'< -'"},
        {"1 < x < 3", "chained"},
        {"2nd", "not a number"},
        {"sqr(2)", "Did you mean 'sqrt'?"},
        {"log(2, bsae=3)", "Did you mean 'base'?"},
        {"log(x=1, x=2)", "twice"},
        {"abs(1, 2)", "too many"},
        {"abs()", "needs its argument 'x'"},
        {"log('a')", "this is text"},
        {"x == c(1, 4)", "%in%"},
        {"x[5]", "no position 5"},
        {"x[-1:2]", "mixed"},
        {"'10' > 9", "text"},
        {"1:1e12", "at most"},
        {"rep(1:1e6, 1e6)", "at most"},
        {"matrix(0, 1e6, 1e6)", "at most"},
        {"seq(1, 2, -1)", "away"},
        {"matrix(1:5, 2)", "do not fill"},
        {"cut(x, c(1, 1, 2))", "different numbers"},
        {"cut(x, 2, 'a')", "each of the 2 levels"},
        {"cut(x, 2) > 'a'", "A factor is not more"},
        {"poly(c(1, 1, 2), 2)", "distinct values, here 2"},
        {"c(a=1)['b']", "the name 'b'"},
        {"if (x > 1) 1 else 2", "ifelse"},
        {"{1 2}", "a new line"},
        {"{1", "never closed"},
        {"x %v% 'a'", "The network is needed"},
        {"grepl('a+?', 'a')", "POSIX"},
        {"grepl('(a{99}){99}', 'a')", "POSIX"},
        {"grepl('(a?b?c?d?){999}', 'a')", "POSIX"},
        {"grepl('^(a?|b?){130}$', 'a')", "POSIX"},
        {"grepl('(^|$|a){20}', 'a')", "POSIX"},
        {"grepl('a', paste(rep('a', 1e4), collapse='bbbbbbbbb'))", "in all"},
        {"{ y <- rep(paste(rep('a', 1e4), collapse=''), 1e6); y == y }", "in all"},
        {"{ y <- 1:1e5; sapply(1:1e4, function(k) findInterval(k, y)) }", "in all"},
        {"var(diag(2))", "one column"},
        {"mean(1:9, 0.2)", "Trimmed means"},
        {"diag(2)[cbind(1:2, 1:2)]", "indexed by another"},
        {"head(diag(2), 1)", "one column"},
        {"replace(factor(1:2), 1, 3)", "no level"},
        {"{f <- function(g) g(g); f(f)}", "nested"},
        {"sapply(1:1e5, function(a) sapply(1:1e5, identity))", "in all"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        expect(cases[k][0], TW_BAD_INPUT, cases[k][1]);
    }
}

static void expect_repeated(const char *start, size_t times, const char *end, tw_status status,
                            const char *expected)
{
    tw_arena arena = {0};
    tw_text text = {.arena = &arena};
    const char *source = NULL;
    for (size_t k = 0; k < times; k++) {
        tw_text_add(&text, start);
    }
    tw_text_add(&text, end);
    cr_assert_eq(tw_text_finish(&text, &source), TW_OK);
    expect(source, status, expected);
    tw_arena_free(&arena);
}

Test(expr, limits_are_refused_but_long_sums_are_not)
{
    expect_repeated("1+", 20000, "1", TW_OK, "20001");
    expect_repeated("1+", 60000, "1", TW_BAD_INPUT, "100000 bytes");
    expect_repeated("(", 40000, "1", TW_BAD_INPUT, "nested");
    expect_repeated("-", 40000, "1", TW_BAD_INPUT, "nested");
    expect_repeated("1*", 40000, "1", TW_BAD_INPUT, "nested");
    expect_repeated("sum(1:1e6)+", 1000, "1", TW_BAD_INPUT, "in all");
    expect_repeated("100 + ", 500, "yy + 1", TW_BAD_INPUT,
                    "\n  ...0 + 100 + 100 + 100 + 100 + 100 + 100 + yy + 1\n                                 "
                    "            ^^");
}

Test(expr, names_are_spelt_as_r_prints_them)
{
    tw_arena arena = {0};
    tw_error err;
    const tw_expr *expr = NULL;
    const char *name = NULL;
    cr_assert_eq(
        tw_expr_parse(&arena, "log( a , base = 2L) / 2.50 + 100000 - .0001 * (b[ 1 ] == 'x')", &expr, &err),
        TW_OK);
    cr_assert_eq(tw_expr_name(&arena, expr, &name), TW_OK);
    cr_assert_str_eq(name, "log(a,base=2L)/2.5+1e+05-1e-04*(b[1]==\"x\")");
    tw_arena_free(&arena);
}

Test(expr, statements_on_one_line_mean_the_same)
{
    tw_arena arena = {0};
    tw_error err;
    const tw_expr *expr = NULL;
    const char *source = NULL;
    cr_assert_eq(tw_expr_parse(&arena, "function(x) {\n a <- x # why\n -a;\n c(a,\n 1)\n}", &expr, &err),
                 TW_OK);
    cr_assert_eq(tw_expr_source(&arena, expr, &source), TW_OK);
    cr_assert_str_eq(source, "function(x) { a <- x; -a; c(a, 1) }");
    tw_arena_free(&arena);
}

/* Every function, with awkward values for up to three of its arguments. */
Test(expr, any_arguments_give_a_value_or_a_message)
{
    static const tw_builtin *const families[] = {
        tw_vector_functions, tw_math_functions, tw_summary_functions, tw_matrix_functions, tw_set_functions,
        tw_factor_functions, tw_text_functions, tw_pattern_functions, tw_mapping_functions};
    static const char *const pieces[] = {"x",
                                         "2",
                                         "0",
                                         "'a'",
                                         "''",
                                         "NA",
                                         "NULL",
                                         "x[FALSE]",
                                         "1:3",
                                         "TRUE",
                                         "list(1, NULL)",
                                         "~x",
                                         "cbind(a=x, 1)",
                                         "c(b='a', NA)",
                                         "cut(x, 2)",
                                         "factor(NA)",
                                         "function(y) y",
                                         "-Inf"};
    tw_rng rng = tw_rng_new(5, TW_PHASE_SAMPLE, 0);
    for (size_t f = 0; f < TW_COUNT(families); f++) {
        for (const tw_builtin *function = families[f]; function->name != NULL; function++) {
            for (int round = 0; round < 200; round++) {
                tw_arena arena = {0};
                tw_error err = {0};
                tw_text text = {.arena = &arena};
                const char *source = NULL;
                tw_text_printf(&text, "c(%s(", function->name);
                for (int k = 0; k < (round > 0 ? 1 + round % 3 : 0); k++) {
                    tw_text_printf(&text, "%s%s", k > 0 ? "," : "",
                                   pieces[tw_rng_below(&rng, TW_COUNT(pieces))]);
                }
                tw_text_add(&text, "))");
                const tw_status status = tw_text_finish(&text, &source) == TW_OK
                                             ? evaluate(&arena, source, &(const char *){NULL}, &err)
                                             : TW_NO_MEMORY;
                if (status != TW_OK && (status != TW_BAD_INPUT || strchr(err.message, '^') == NULL)) {
                    cr_assert_fail("%s gave %s", source, err.message);
                }
                tw_arena_free(&arena);
            }
        }
    }
}

Test(expr, random_pieces_give_a_value_or_a_message)
{
    static const char *const pieces[] = {"x",   "2",        "0",     "'a'",     "NA",   "NULL",
                                         "c()", "x[FALSE]", "(1:3)", "list(1)", "(~x)", "cbind(x,1)"};
    static const char *const joints[] = {"+", "-", ":", "==", "<", "%in%", "&",
                                         "^", ",", ",", ",",  "[", "$",    "'"};
    static const char *const functions[] = {"",      "c",          "matrix", "cbind", "rbind",  "rep",
                                            "seq",   "ifelse",     "paste",  "max",   "median", "scale",
                                            "round", "as.numeric", "is.na",  "-",     "x[",     "I"};
    tw_rng rng = tw_rng_new(3, TW_PHASE_SAMPLE, 0);
    int values = 0;
    for (int round = 0; round < 20000; round++) {
        tw_arena arena = {0};
        tw_error err = {0};
        tw_text text = {.arena = &arena};
        const char *function = functions[tw_rng_below(&rng, TW_COUNT(functions))];
        tw_text_printf(&text, "%s(", function);
        for (uint64_t left = 1 + tw_rng_below(&rng, 3); left > 0; left--) {
            tw_text_add(&text, pieces[tw_rng_below(&rng, TW_COUNT(pieces))]);
            tw_text_add(&text, left > 1                ? joints[tw_rng_below(&rng, TW_COUNT(joints))]
                               : strchr(function, '[') ? ")]"
                                                       : ")");
        }
        const char *source = NULL;
        const char *found = NULL;
        const tw_status status =
            tw_text_finish(&text, &source) == TW_OK ? evaluate(&arena, source, &found, &err) : TW_NO_MEMORY;
        if (status != TW_OK && (status != TW_BAD_INPUT || strchr(err.message, '^') == NULL)) {
            cr_assert_fail("%s gave %s", source, err.message);
        }
        values += status == TW_OK;
        tw_arena_free(&arena);
    }
    cr_assert_gt(values, 2000);
}
