# What a command returns: its values, tables and notes, with the library's own result as an attribute.

as_result <- function(stored, given_as = NULL, has_figure = FALSE) {
  contents <- .Call(c_result_contents, stored)
  contents$tables <- lapply(contents$tables, frame_of)
  each <- isTRUE(contents$values[["each"]])
  is_fit <- !each && all(c("coefficients", "covariance") %in% names(contents$tables))
  classes <- c(if (each) "fits" else contents$kind, if (is_fit) "fit", "result")
  figures <- if (has_figure) {
    lapply(c(svg = "svg", png = "png", pdf = "pdf"), function(format) .Call(c_stored_figure, stored, format))
  }
  attr(contents, "stored") <- stored
  attr(contents, "figures") <- figures
  attr(contents, "given_as") <- given_as
  class(contents) <- paste0("tiewise_", classes)
  contents
}

# As list2DF(), whose checks take longer than reading the data when hundreds of groups have their tables.
frame_of <- function(columns) {
  rows <- .set_row_names(if (length(columns)) length(columns[[1L]]) else 0L)
  `attributes<-`(columns, list(names = names(columns), class = "data.frame", row.names = rows))
}

stored <- function(x) attr(x, "stored")

is_result <- function(x) inherits(x, "tiewise_result")

is_outcome <- function(x) is_result(x) && !inherits(x, "tiewise_data")

need_result <- function(x) if (is_result(x)) x else refuse("This is not a result of tiewise.")

`$.tiewise_result` <- function(x, name) {
  x[[name]] %||% x[["outputs"]][[name]] %||% x[["tables"]][[name]] %||% x[["values"]][[name]]
}

.DollarNames.tiewise_result <- function(x, pattern = "") { # nolint: object_name_linter.
  grep(pattern, unique(c(names(x), names(x$outputs), names(x$tables), names(x$values))), value = TRUE)
}

format.tiewise_result <- function(x, ...) sub("\n$", "", .Call(c_result_text, stored(x)))

as.character.tiewise_result <- function(x, ...) format(x)

print.tiewise_result <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

summary.tiewise_result <- function(object, ...) object

as.data.frame.tiewise_result <- function(x, ..., table = 1L) {
  found <- if (length(x$tables)) x$tables[table][[1L]]
  found %||% refuse("This result has no such table. It has: ", paste(names(x$tables), collapse = ", "), ".")
}

save_result <- function(x, file, no_data = FALSE) {
  .Call(c_result_save, stored(need_result(x)), as_path(file), isFALSE(no_data))
  invisible(x)
}

load_result <- function(file) as_result(.Call(c_result_load, as_path(file)))

fit_data <- function(x) {
  held <- .Call(c_result_data, stored(need_result(x)))
  as_result(held %||% refuse("This result holds no data."), attr(x, "given_as"))
}

group_of <- function(x, group) {
  if (length(group) != 1L) refuse("Give the name of one group.")
  as_result(.Call(c_result_group, stored(need_result(x)), as_text(group)), attr(x, "given_as"))
}
