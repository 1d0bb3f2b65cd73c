# R's expressions and values in the library's language, which has R's syntax.

# Source text that stands in an expression as it is.
verbatim <- function(text) structure(text, class = "tiewise_verbatim")

# deparse() places brackets well, but rounds numbers and spells strings by the locale. So it sees only
# placeholders for those.
expression_text <- function(expression) {
  leaves <- character()
  masked <- function(node) {
    node <- on_one_line(node)
    if (is.call(node)) {
      return(as.call(c(node[[1L]], lapply(as.list(node)[-1L], masked))))
    }
    if (is.name(node) && !nzchar(node)) {
      return(node)
    }
    leaves[length(leaves) + 1L] <<- leaf_text(node)
    as.name(paste0(".leaf", length(leaves), "."))
  }
  text <- paste(trimws(deparse(masked(expression), width.cutoff = 500L)), collapse = " ")
  places <- gregexpr("[.]leaf[0-9]+[.]", text)
  regmatches(text, places) <- list(leaves[as.integer(gsub("[^0-9]", "", regmatches(text, places)[[1L]]))])
  text
}

# deparse() would separate statements by line breaks, and leave a function's defaults unmasked.
on_one_line <- function(node) {
  if (is_call_to(node, "{")) {
    statements <- vapply(as.list(node)[-1L], expression_text, "")
    return(verbatim(paste0("{", paste(statements, collapse = "; "), "}")))
  }
  if (!is_call_to(node, "function")) {
    return(node)
  }
  formals <- names(node[[2L]])
  for (k in which(nzchar(as.character(node[[2L]])))) {
    formals[k] <- paste0(formals[k], "=", expression_text(node[[2L]][[k]]))
  }
  verbatim(paste0("function(", toString(formals), ") ", expression_text(node[[3L]])))
}

leaf_text <- function(node) {
  if (inherits(node, "tiewise_verbatim")) {
    return(unclass(node))
  }
  if (is.name(node)) {
    name <- utf8(as.character(node))
    return(if (grepl("^[.]?[A-Za-z][A-Za-z0-9._]*$", name, perl = TRUE)) name else quoted(name, "`"))
  }
  if (is.null(node)) "NULL" else if (is.na(node)) "NA" else cell_texts(node)
}

cell_texts <- function(values) {
  texts <- if (is.numeric(values) || is.logical(values)) as_text(values) else quoted(as_text(values))
  replace(texts, is.na(values), "NA")
}

# An expression that has this value.
literal <- function(value) {
  if (is.character(name <- attr(value, "name", exact = TRUE))) {
    return(call("structure", literal(structure(value, name = NULL)), name = literal(name)))
  }
  if (inherits(value, "AsIs")) {
    return(call("I", literal(structure(value, class = setdiff(oldClass(value), "AsIs")))))
  }
  if (is.null(value)) {
    return(verbatim("NULL"))
  }
  if (is.list(value) && !is.object(value)) {
    return(as.call(c(quote(list), lapply(value, literal))))
  }
  if (!typeof(value) %in% c("logical", "integer", "double", "character") || length(dim(value)) > 2L) {
    refuse("A formula cannot hold an object of the class ", class(value)[1L], ".")
  }
  if (is.matrix(value)) call("matrix", literal(c(value)), nrow = nrow(value)) else vector_literal(value)
}

vector_literal <- function(values) {
  if (length(values) == 1L) {
    negative <- is.numeric(values) && isTRUE(values < 0)
    return(if (negative) call("-", verbatim(cell_texts(-values))) else verbatim(cell_texts(values)))
  }
  if (is.integer(values) && length(values) > 1L && isTRUE(all(diff(values) == 1L))) {
    return(call(":", vector_literal(values[1L]), vector_literal(values[length(values)])))
  }
  verbatim(paste0("c(", paste(cell_texts(values), collapse = ", "), ")"))
}
