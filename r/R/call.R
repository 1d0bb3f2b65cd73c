# One call of the library, and the inputs that it holds in memory.

with_call <- function(command, use) {
  call <- new.env(parent = emptyenv())
  call$pointer <- .Call(c_call_new, utf8(command))
  call$names <- character()
  on.exit(.Call(c_call_free, call$pointer))
  use(call)
}

add_argument <- function(call, text) .Call(c_call_add, call$pointer, text)

set_text <- function(call, option, text) .Call(c_call_set, call$pointer, option, text)

# Gives the result's stored form. `on_no_estimate` makes the last state into the error's `state`.
run_call <- function(call, progress = FALSE, on_no_estimate = identity) {
  if (isTRUE(progress %||% interactive())) {
    line <- progress_line()
    on.exit(line$clear())
    progress <- line$show
  }
  outcome <- .Call(c_call_run, call$pointer, relay, if (is.function(progress)) progress, call$on_step)
  if (outcome$status != 0L) {
    state <- if (outcome$status == 3L) .Call(c_call_take, call$pointer, "out")
    fail(outcome$status, outcome$message, state = if (!is.null(state)) on_no_estimate(state))
  }
  outcome$stored
}

progress_line <- function() {
  width <- 0L
  started <- proc.time()[["elapsed"]]
  write <- function(text) {
    cat("\r", strrep(" ", width), "\r", text, sep = "", file = stderr())
    width <<- nchar(text, "width")
  }
  show <- function(stage, done, seconds_left) {
    if (proc.time()[["elapsed"]] - started > 0.5) {
      share <- if (!is.na(done)) sprintf(" %.0f%%", 100 * done)
      write(paste0(stage, share, if (!is.na(seconds_left)) sprintf(", %.0f s left", seconds_left)))
    }
  }
  list(show = show, clear = function() if (width > 0L) write(""))
}

# Each of the following gives the name under which it is held: one that the call does not yet use.
new_name <- function(call, wanted) {
  call$names <- make.unique(c(unique(call$names), utf8(wanted)))
  call$names[length(call$names)]
}

hold_result <- function(call, wanted, stored) {
  .Call(c_hold_result, call$pointer, name <- new_name(call, wanted), stored)
  name
}

hold_manifest <- function(call, wanted, keys) {
  .Call(c_hold_manifest, call$pointer, name <- new_name(call, wanted), as_json(keys))
  name
}

hold_table <- function(call, wanted, frame) {
  if (!is.list(frame) || is.null(names(frame))) {
    refuse("Give ", wanted, " as a data frame or a path, not as ", class(frame)[1L], ".")
  }
  columns <- Map(plain_column, frame, names(frame))
  names(columns) <- utf8(names(frame))
  .Call(c_hold_table, call$pointer, name <- new_name(call, wanted), columns)
  name
}

plain_column <- function(column, name) {
  if (!is.atomic(column) || NCOL(column) != 1L) {
    refuse("The column ", name, " must hold one number, text or logical value in each row.")
  }
  numbers <- is.logical(column) || (is.numeric(column) && !inherits(column, "integer64"))
  if (numbers) as.vector(unclass(column)) else as_text(column)
}

hold_matrix <- function(call, wanted, matrix) {
  if (!is.matrix(matrix) || !(is.numeric(matrix) || is.logical(matrix))) {
    refuse(wanted, " must be a matrix of numbers.")
  }
  labels <- matrix_labels(matrix)
  .Call(c_hold_matrix, call$pointer, name <- new_name(call, wanted), matrix, labels$rows, labels$columns)
  name
}

hold_ties <- function(call, wanted, shape, ties) {
  .Call(c_hold_ties, call$pointer, name <- new_name(call, wanted), shape, ties$from, ties$to, ties$value)
  name
}

# The headings V1, V2... that read.table() makes up are no ids.
matrix_labels <- function(matrix) {
  ids <- function(labels) {
    if (length(labels) && !identical(labels, paste0("V", seq_along(labels)))) utf8(labels)
  }
  list(rows = ids(rownames(matrix)), columns = ids(colnames(matrix)))
}
