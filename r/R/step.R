# What a function that is given to netsim() as on_step sees of a run.

step_parts <- c(now = 0L, people = 1L, parameters = 2L, counts = 3L, ties = 4L, records = 5L)

# Gives the name under which it is held.
hold_step <- function(call, wanted, action) {
  if (!is.function(action)) refuse(wanted, " takes a function of one argument.")
  call$on_step <- function(pointer) {
    parts <- lapply(step_parts, function(part) structure(list(pointer, part), class = "tiewise_step_part"))
    action(structure(c(as.list(parts$now), parts[-1L]), class = "tiewise_step"))
  }
  .Call(c_hold_step, call$pointer, name <- new_name(call, wanted))
  name
}

# Assigning to a part changes the run itself. To replace one would change nothing, so that is refused.
`[[<-.tiewise_step` <- function(x, i, value) {
  if (!inherits(value, "tiewise_step_part") || !identical(.subset2(x, i), value)) {
    refuse("Set one name in a part of the step, as in step$parameters$inf.prob <- 0.1.")
  }
  x
}

`$<-.tiewise_step` <- `[[<-.tiewise_step` # nolint: object_name_linter.

names.tiewise_step_part <- function(x) .Call(c_step_names, .subset2(x, 1L), .subset2(x, 2L))

length.tiewise_step_part <- function(x) length(names(x))

as.list.tiewise_step_part <- function(x, ...) lapply(stats::setNames(nm = names(x)), function(name) x[[name]])

print.tiewise_step_part <- function(x, ...) {
  cat("<", paste(names(x), collapse = ", "), ">\n", sep = "")
  invisible(x)
}

step_name <- function(name) if (is_path(name)) utf8(name) else refuse("A part of a step takes one name.")

`[[.tiewise_step_part` <- function(x, i) {
  values <- .Call(c_step_get, .subset2(x, 1L), .subset2(x, 2L), step_name(i))
  if (.subset2(x, 2L) == step_parts[["ties"]]) matrix(values + 1L, ncol = 2L, byrow = TRUE) else values
}

`$.tiewise_step_part` <- function(x, name) x[[name]]

`[[<-.tiewise_step_part` <- function(x, i, value) {
  value <- plain_column(value, step_name(i))
  if (length(value) == 1L && .subset2(x, 2L) == step_parts[["people"]]) {
    value <- rep(value, length(x[[names(x)[2L]]]))
  }
  .Call(c_step_set, .subset2(x, 1L), .subset2(x, 2L), step_name(i), value)
  x
}

`$<-.tiewise_step_part` <- `[[<-.tiewise_step_part` # nolint: object_name_linter.
