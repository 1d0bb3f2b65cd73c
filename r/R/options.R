# R's values as a command's options.

# Gives the names of those whose outputs are kept in memory.
set_options <- function(call, entry, options) {
  kept <- character()
  for (name in names(options)) {
    value <- options[[name]]
    option <- lapply(entry$options, `[`, match(name, entry$options$option))
    if (is.na(option$option)) {
      set_text(call, name, "") # for the library's own refusal, which suggests a name
    } else if (option$group == "printing") {
      refuse("There is no option ", name, " in R. The result holds its tables as data frames.")
    } else if (is.logical(value) && (option$value == "FOLDER" || name == "plot")) {
      kept <- c(kept, name[isTRUE(value)])
    } else if (option$value %in% c("FILE", "FIT", "DATA", "FOLDER", "STATES", "FUNCTION")) {
      set_text(call, name, input_name(call, name, value, option))
    } else {
      set_value(call, name, value, option)
    }
  }
  kept
}

input_name <- function(call, name, value, option) {
  if (option$value == "FUNCTION") {
    hold_step(call, name, value)
  } else if (any(is_path(value), option$group == "files", option$value %in% c("FOLDER", "STATES"))) {
    as_path(value)
  } else if (is_result(value)) {
    hold_result(call, name, stored(value))
  } else if (option$value == "DATA") {
    hold_result(call, name, stored(network_data(value)))
  } else if (inherits(value, "list") && grepl("YAML", option$doc, fixed = TRUE)) {
    hold_manifest(call, name, value)
  } else {
    hold_table(call, name, if (name == "nodes") with_ids(value, by_ids = TRUE) else value)
  }
}

set_value <- function(call, name, value, option) {
  listed <- option$type %in% c("strings", "repeated")
  if (!listed || (is_string(value) && is.null(names(value)))) {
    return(set_text(call, name, typed(value, option$type == "flag")))
  }
  items <- vapply(as.list(value), typed, "")
  if (!is.null(names(value))) {
    items <- ifelse(nzchar(names(value)), paste0(utf8(names(value)), "=", items), items)
  }
  if (length(items)) .Call(c_call_set_strings, call$pointer, name, unname(items))
}

# As it would be typed on the command line.
typed <- function(value, flag = FALSE) {
  if (is.list(value)) value <- unlist(value)
  if (!is.atomic(value)) refuse("An option cannot take an object of the class ", class(value)[1L], ".")
  paste(if (flag && is.logical(value)) ifelse(value, "true", "false") else as_text(value), collapse = ",")
}

# With its formulas as text. A list of them is one value, but for an option that is given item by item.
option_text <- function(value, scope, repeated) {
  if (is_formula(value)) {
    return(formula_text(value, scope))
  }
  if (!is.list(value) || is.object(value) || !any(vapply(unlist(value), is_formula, NA))) {
    return(value)
  }
  items <- lapply(value, option_text, scope, FALSE)
  if (repeated) items else paste(unlist(items), collapse = "; ")
}
