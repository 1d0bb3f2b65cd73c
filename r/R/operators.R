# Operators, whose formulas hold terms and not expressions over the nodes.

# The parameter that each argument of an operator goes to, as the library matches them; NULL for other calls.
operator_roles <- function(node) {
  tables <- listing("terms")
  name <- deparse1(node[[1L]])
  name <- c(tables$terms$term[tables$terms$alias %in% name], name)[1L]
  parameters <- tables$arguments$argument[tables$arguments$term == name]
  if (name == "B") parameters <- c("formula", "form")
  if (!any(c("formula", "formulas") %in% parameters)) {
    return(NULL)
  }
  roles <- parameters[pmatch(names(node)[-1L] %||% character(length(node) - 1L), parameters)]
  replace(roles, is.na(roles), setdiff(parameters, roles)[seq_len(sum(is.na(roles)))])
}

# NULL unless the argument is one that only operators have.
operator_argument <- function(role, node, env, scope) {
  if (role %in% c("formula", "formulas", "filter", "form")) {
    return(inner_terms(evaluate(node, env), scope))
  }
  NULL
}

inner_terms <- function(value, scope) {
  if (!is_formula(value)) {
    return(if (is.list(value)) as.call(c(quote(list), lapply(value, inner_terms, scope))) else literal(value))
  }
  env <- environment(value) %||% globalenv()
  right <- filter_terms(value[[length(value)]], env, scope)
  if (length(value) == 3L) call("~", literal(evaluate(value[[2L]], env)), right) else call("~", right)
}

# The filter of F() may negate a term, or compare it with a number.
filter_terms <- function(node, env, scope) {
  if (is_call_to(node, c("!", "("))) {
    return(map_arguments(node, filter_terms, env, scope))
  }
  if (is_call_to(node, c("==", "!=", "<", "<=", ">", ">="))) {
    return(as.call(list(node[[1L]], model_terms(node[[2L]], env, scope), literal(evaluate(node[[3L]], env)))))
  }
  sum_of(lapply(summands(node), model_terms, env, scope))
}

filled <- function(value, node, name) do.call(substitute, list(node, stats::setNames(list(value), name)))

sum_of <- function(terms) verbatim(paste(vapply(terms, expression_text, ""), collapse = " + "))

# R runs the loops of For(), since it evaluates the arguments in which the counters stand.
loop_terms <- function(node, env, scope) {
  parts <- lapply(as.list(node)[-1L], evaluate, env)
  named <- nzchar(names(parts) %||% character(length(parts)))
  if (sum(!named) != 1L || !any(named) || !is_formula(formula <- parts[!named][[1L]])) {
    refuse("For() takes a formula, and one or more named counters.")
  }
  if (!all(vapply(parts[named], function(values) is.vector(values) && length(values) > 0L, NA))) {
    return(library_loop(formula, as.list(node)[-1L][named], env, scope))
  }
  terms <- list(formula[[length(formula)]])
  for (counter in names(parts)[named]) {
    values <- unname(parts[[counter]])
    terms <- do.call(c, lapply(terms, function(term) lapply(values, filled, term, counter)))
  }
  call("(", sum_of(lapply(terms, model_terms, environment(formula) %||% env, scope)))
}

# A counter that is a function of the network is for the library to work out.
library_loop <- function(formula, counters, env, scope) {
  own_names <- function() c(names(counters), term_names(), scope$attributes)
  terms <- map_arguments(formula, with_variables, environment(formula) %||% env, own_names)
  as.call(c(quote(For), terms, lapply(counters, term_argument, env, scope, FALSE)))
}
