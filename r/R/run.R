# Runs any command on R's objects.

# What the generated function of each command calls, with its own frame.
invoke <- function(command, dots, frame) {
  run_with(command, c(dots, mget(setdiff(names(formals(sys.function(sys.parent()))), "..."), frame)))
}

run_command <- function(command, ...) run_with(command, list(...))

run_with <- function(command, given) {
  if (!is_path(command)) refuse("The name of a command must be one string.")
  entry <- command_entry(command)
  request <- read_request(entry, given)
  result <- execute(entry, request)
  if (entry$has("plot") && is.null(attr(result, "figures")) && !entry$has("no_data")) {
    attr(result, "again") <- c(request[c("arguments", "options")], command = command)
  }
  result
}

# Sorts what was given into arguments and options, with all formulas as text and DATA as a path or a result.
read_request <- function(entry, given) {
  labels <- chartr(".", "_", names(given) %||% character(length(given)))
  is_data <- labels == "data" & entry$takes_data
  is_argument <- labels %in% c("", "formula")
  is_option <- !is_data & !is_argument & !vapply(given, is.null, NA)
  if (anyDuplicated(labels[is_option])) {
    refuse("The option ", labels[is_option][anyDuplicated(labels[is_option])], " is given twice.")
  }
  options <- stats::setNames(given[is_option], labels[is_option])
  if (isFALSE(options[["directed"]])) options <- c(options[names(options) != "directed"], undirected = TRUE)
  arguments <- spread(c(Filter(Negate(is.null), given[is_data]), given[is_argument]))
  request <- list(arguments = arguments, options = options[names(options) != "progress"])
  request <- settle(entry, request)
  request$progress <- options[["progress"]]
  if (needs_seed(entry, options)) {
    # Drawn even where a checkpoint has its own, so that the rest of a script gets the same random numbers.
    seed <- sample.int(.Machine$integer.max, 1L)
    if (!has_checkpoint(options[["checkpoint"]])) request$options$seed <- seed
  }
  order_coef(request)
}

# One from R's generator lets set.seed() fix a result. But parts must share a seed, as must an epidemic and
# its checkpoints, and a folder of results keeps its own.
needs_seed <- function(entry, options) {
  entry$has("seed") && !"DIR" %in% entry$options$value &&
    !any(c("seed", "shard", if (entry$has("shard")) "checkpoint") %in% names(options))
}

has_checkpoint <- function(folder) {
  is.character(folder) && length(list.files(folder, "^checkpoint-(fit|test)-.*[.]json$")) > 0L
}

# A list of fits, parts or formulas stands for its items, and so do several strings after the first argument.
# A list's names stand for those of its results' files.
spread <- function(arguments) {
  parts <- lapply(seq_along(arguments), function(k) {
    one <- load_saved(arguments[[k]])
    many <- is_list_of_items(one)
    if (many && !is.null(names(one))) one <- Map(name_result, one, names(one))
    if (many || (k > 1L && is.character(one))) as.list(one) else list(one)
  })
  unname(do.call(c, c(list(list()), parts)))
}

is_list_of_items <- function(one) {
  is_item <- function(item) is_formula(item) || is_outcome(item) || is_saved(item)
  is.list(one) && !is.object(one) && length(one) > 0L && all(vapply(one, is_item, NA))
}

# Data are never read from JSON.
is_saved <- function(path) is_path(path) && endsWith(tolower(path), ".json")

# Paths of saved results become a list. Named ones are loaded, since a file is known by its own name.
load_saved <- function(paths) {
  if (is.object(paths) || !is.vector(paths) || !length(paths) || !all(vapply(paths, is_saved, NA))) {
    return(paths)
  }
  if (is.null(names(paths))) as.list(paths) else lapply(paths, load_result)
}

name_result <- function(item, name) {
  if (is_result(item) && nzchar(name)) structure(item, held_as = name) else item
}

# Coefficients that come with names are put in the model's order.
order_coef <- function(request) {
  coef <- request$options[["coef"]]
  if (is.null(names(coef)) || !length(request$arguments)) {
    return(request)
  }
  wanted <- if (length(request$arguments) == 1L) {
    fit <- request$arguments[[1L]]
    (if (is_path(fit)) load_result(fit) else fit)$coefficients$term
  } else {
    entry <- command_entry("stats")
    shared <- request$options[entry$has(names(request$options)) & names(request$options) != "out"]
    execute(entry, list(arguments = request$arguments, options = shared, progress = FALSE))$statistics$term
  }
  places <- match(wanted, utf8(names(coef)))
  if (anyNA(places) || length(coef) != length(wanted)) {
    refuse("coef has names, so they must be the model's: ", paste(wanted, collapse = ", "), ".")
  }
  request$options$coef <- unname(coef[places])
  request
}

argument_name <- function(argument, call, count) {
  if (is_path(argument)) {
    as_path(argument)
  } else if (is_result(argument)) {
    name <- if (inherits(argument, "tiewise_data")) "data" else paste0("fit", count)
    hold_result(call, attr(argument, "held_as") %||% name, stored(argument))
  } else if (is.data.frame(argument)) {
    hold_table(call, "table", argument)
  } else {
    refuse(
      "tiewise cannot take an object of the class ", class(argument)[1L], " here. ",
      "If it is another package's, name that package, as in ergm::gof()."
    )
  }
}

execute <- function(entry, request) {
  arguments <- request$arguments
  options <- request$options
  kind <- if (length(arguments) && is_result(arguments[[1L]])) attr(arguments[[1L]], "given_as")
  with_call(entry$command, function(call) {
    call$names <- vapply(Filter(is_path, c(arguments, options)), as_path, "")
    for (k in seq_along(arguments)) {
      add_argument(call, argument_name(arguments[[k]], call, if (length(arguments) > 1L) k))
    }
    kept <- set_options(call, entry, options)
    # A random result cannot cheaply be made again, so its figure is kept. Others are drawn on demand.
    if (all(entry$has(c("plot", "seed"))) && !entry$has("no_data")) kept <- union(kept, "plot")
    for (name in c(kept, "out")) .Call(c_call_keep, call$pointer, name)
    result <- as_result(run_call(call, request$progress, as_result), kind, "plot" %in% kept)
    with_outputs(result, call, setdiff(kept, "plot"))
  })
}

with_outputs <- function(result, call, kept) {
  for (name in kept) {
    output <- .Call(c_call_take, call$pointer, name)
    if (!is.null(output)) result[["outputs"]][[name]] <- as_result(output, attr(result, "given_as"))
  }
  result
}
