# Formulas as text, with the values of R's variables put in.
#
# A `scope` is an environment that the formulas of one call share: `attributes`, the names that the data
# define, which are found only if they are needed, and `dyadic`, which collects the matrices that terms name.

new_scope <- function(find_attributes) {
  scope <- new.env(parent = emptyenv())
  delayedAssign("attributes", find_attributes(), assign.env = scope)
  scope$dyadic <- list()
  scope
}

is_formula <- function(value) inherits(value, "formula")

is_call_to <- function(node, names) {
  is.call(node) && is.name(node[[1L]]) && as.character(node[[1L]]) %in% names
}

map_arguments <- function(node, change, ...) {
  as.call(c(node[[1L]], lapply(as.list(node)[-1L], function(part) {
    if (identical(part, quote(expr = ))) part else change(part, ...) # nolint: spaces_inside_linter.
  })))
}

formula_text <- function(formula, scope) {
  env <- environment(formula) %||% globalenv()
  term_text <- function(term) expression_text(model_terms(term, env, scope))
  right <- paste(vapply(summands(formula[[length(formula)]]), term_text, ""), collapse = " + ")
  if (length(formula) == 3L) paste(expression_text(formula[[2L]]), "~", right) else right
}

# Without recursion, for which R's stack is too small at a few hundred terms.
summands <- function(node) {
  found <- list()
  while (is_call_to(node, "+") && length(node) == 3L) {
    found <- c(list(node[[3L]]), found)
    node <- node[[2L]]
  }
  c(list(node), found)
}

# A bare name is a term even if a variable has that name, as `edges` often does.
model_terms <- function(node, env, scope) {
  if (!is.call(node)) {
    return(node)
  }
  if (is_call_to(node, c("+", "-", "*", ":", "("))) {
    return(map_arguments(node, model_terms, env, scope))
  }
  if (is_call_to(node, "For")) {
    return(loop_terms(node, env, scope))
  }
  parts <- as.list(node)[-1L]
  roles <- operator_roles(node)
  for (k in seq_along(parts)) {
    wrapped <- k == 1L && wraps_terms(node)
    part <- if (wrapped) model_terms(parts[[k]], env, scope) else curve_function(node, k, env)
    part <- part %||% operator_argument(roles[k] %||% "", parts[[k]], env, scope)
    parts[[k]] <- part %||% term_argument(parts[[k]], env, scope, takes_covariate(node, k))
  }
  as.call(c(node[[1L]], parts))
}

# As offset() and endow() do: it is no term itself, and is given one.
wraps_terms <- function(node) {
  inner <- node[[2L]]
  valued <- c(
    "sum", "atleast", "atmost", "greaterthan", "smallerthan", "equalto", "ininterval", "nodecovar",
    "nodesqrtcovar", "transitiveweights", "cyclicalweights"
  )
  !is_call_to(node, c(term_names(), valued, "bd", "blocks")) && (is.name(inner) || is.call(inner))
}

# The map of Curve() goes as its text. The library works out the gradient itself.
curve_function <- function(node, k, env) {
  if (k == 1L || !is_call_to(node, c("Curve", "Parametrise", "Parametrize"))) {
    return(NULL)
  }
  value <- evaluate(node[[k + 1L]], env)
  name <- names(node)[k + 1L] %||% ""
  if (!is.function(value) || is.primitive(value)) {
    return(NULL)
  }
  is_gradient <- startsWith(name, "g") || (name == "" && k == 4L)
  if (is_gradient) NA else function_text(value)
}

function_text <- function(value) {
  body <- body(value)
  while (is_call_to(body, "{") && length(body) == 2L) body <- body[[2L]]
  written <- call("function", formals(value), body)
  verbatim(expression_text(with_variables(written, environment(value), function() character())))
}

takes_covariate <- function(node, k) {
  first <- k == 1L && (names(node)[2L] %||% "") %in% c("", "x")
  is_call_to(node, "hamming") || (first && !is_call_to(node, c("bd", "blocks")))
}

term_argument <- function(node, env, scope, may_be_covariate) {
  # The library gives these their meaning, from the sizes of the levels.
  by_size <- c("LARGEST", "SMALLEST", "COLLAPSE_SMALLEST")
  functions <- setdiff(all.names(node), all.vars(node))
  if (is_call_to(node, c(by_size, "-", "%>%")) && any(by_size %in% functions)) {
    return(map_arguments(node, term_argument, env, scope, FALSE))
  }
  if (any(c("LARGEST", "SMALLEST") %in% all.vars(node))) {
    return(with_variables(node, env, function() c("LARGEST", "SMALLEST", scope$attributes)))
  }
  value <- evaluate(node, env)
  if (is.function(value)) {
    from_base <- is.name(node) && identical(value, get0(as.character(node), baseenv()))
    return(if (from_base) node else function_text(value))
  }
  if (may_be_covariate && is_pairwise(value)) {
    name <- expression_text(node)
    scope$dyadic[[name]] <- value
    value <- name
  }
  value_expression(value, scope)
}

evaluate <- function(node, env) {
  tryCatch(eval(node, env), error = function(error) {
    hint <- if (is.name(node)) " Put the name of an attribute in quotes."
    refuse("Cannot evaluate ", deparse1(node), " in the formula: ", conditionMessage(error), ".", hint)
  })
}

value_expression <- function(value, scope) {
  if (is_formula(value)) {
    env <- environment(value) %||% globalenv()
    return(map_arguments(value, with_variables, env, function() scope$attributes))
  }
  if (is.list(value) && !is.object(value)) {
    return(as.call(c(quote(list), lapply(value, value_expression, scope))))
  }
  literal(value)
}

variables_of <- function(node) {
  if (is_call_to(node, c("$", "@"))) {
    variables_of(node[[2L]])
  } else if (is.call(node)) {
    unlist(lapply(as.list(node)[-1L], variables_of))
  } else if (is.name(node) && nzchar(node)) {
    as.character(node)
  }
}

is_variable <- function(name, env) {
  !is.function(value <- get0(name, env, ifnotfound = identity)) && !identical(value, get0(name, baseenv()))
}

# In an expression over the nodes, the parts that use only R's variables become their values. An attribute
# hides a variable of its name.
with_variables <- function(node, env, attributes) {
  if (is_call_to(node, c("function", "{"))) {
    return(with_own_names(node, env, attributes))
  }
  names <- variables_of(node)
  if (length(names) && all(vapply(names, is_variable, NA, env)) && !any(utf8(names) %in% attributes())) {
    return(literal(evaluate(node, env)))
  }
  if (is_call_to(node, "$")) {
    return(call("$", with_variables(node[[2L]], env, attributes), node[[3L]]))
  }
  if (is.call(node)) map_arguments(node, with_variables, env, attributes) else node
}

# A function's arguments and the names that it assigns hide variables too.
with_own_names <- function(node, env, attributes) {
  if (is_call_to(node, "function")) {
    hidden <- function() c(names(node[[2L]]), attributes())
    return(call("function", node[[2L]], with_variables(node[[3L]], env, hidden)))
  }
  assignments <- Filter(function(part) is_call_to(part, c("<-", "=")), as.list(node)[-1L])
  assigned <- vapply(assignments, function(part) deparse1(part[[2L]]), "")
  map_arguments(node, with_variables, env, function() c(assigned, attributes()))
}
