# Turns a panel's folder and tiewise formulas into RSiena's data and effects. Files are found by their names,
# and a covariate named raw is not centred.
suppressMessages(library(RSiena))

read_table <- function(folder, name) {
  file <- file.path(folder, paste0(name, ".csv"))
  if (file.exists(file)) read.csv(file)
}

read_wave <- function(file, senders, receivers, directed) {
  ties <- read.csv(file)
  wave <- matrix(0, length(senders), length(receivers))
  ends <- cbind(match(ties$from, senders), match(ties$to, receivers))
  wave[ends] <- if (is.null(ties$value)) 1 else ties$value
  if (!directed) wave[ends[, 2:1]] <- wave[ends]
  wave
}

read_network <- function(folder, name, files, ids) {
  manifest <- paste(readLines(file.path(folder, "data.yaml")), collapse = " ")
  directed <- !grepl(paste0(name, "[0-9]+[.]csv\\],? +directed: false"), manifest)
  second <- read_table(folder, name)
  waves <- simplify2array(lapply(files, read_wave, ids, if (is.null(second)) ids else second$id, directed))
  if (is.null(second)) {
    RSiena::sienaDependent(waves)
  } else {
    RSiena::sienaDependent(waves, type = "bipartite", nodeSet = c("Actors", "Second"))
  }
}

read_variable <- function(name, folder, dependents, second) {
  nodes <- read_table(folder, "nodes")
  files <- list.files(folder, paste0("^", name, "[0-9]+[.]csv$"), full.names = TRUE)
  matrix_file <- file.path(folder, paste0(name, ".csv"))
  if (length(files) > 0) {
    read_network(folder, name, files, nodes$id)
  } else if (name %in% dependents) {
    scores <- as.matrix(nodes[grep(paste0("^", name, "[0-9]+$"), names(nodes))])
    RSiena::sienaDependent(scores, type = "behavior")
  } else if (name %in% names(second)) {
    RSiena::coCovar(as.numeric(second[[name]]), nodeSet = "Second")
  } else if (file.exists(matrix_file)) {
    RSiena::coDyadCovar(as.matrix(read.csv(matrix_file, header = FALSE)))
  } else {
    RSiena::coCovar(as.numeric(nodes[[name]]), centered = name != "raw")
  }
}

read_panel <- function(folder, dependents, others) {
  groups <- list.dirs(folder, recursive = FALSE)
  if (length(groups) > 0) {
    return(RSiena::sienaGroupCreate(lapply(groups, read_panel, dependents, others)))
  }
  second <- Find(Negate(is.null), lapply(dependents, read_table, folder = folder))
  parts <- sapply(union(dependents, others), read_variable, folder, dependents, second, simplify = FALSE)
  kinds <- vapply(parts, function(part) c(attr(part, "type"), "")[1], "")
  parts <- parts[order(match(kinds, c("oneMode", "bipartite", "behavior")))]
  if (!is.null(presence <- read_table(folder, "presence"))) {
    parts$presence <- RSiena::sienaCompositionChange(Map(c, presence$from, presence$to))
  }
  if (!is.null(second)) {
    actors <- RSiena::sienaNodeSet(nrow(read_table(folder, "nodes")), "Actors")
    parts$nodeSets <- list(actors, RSiena::sienaNodeSet(nrow(second), "Second"))
  }
  do.call(RSiena::sienaDataCreate, parts)
}

split_sum <- function(sum) {
  is_sum <- is.call(sum) && identical(sum[[1]], as.name("+"))
  if (is_sum) c(split_sum(sum[[2]]), split_sum(sum[[3]])) else list(sum)
}

read_term <- function(term, name, type = "eval") {
  parts <- as.list(term)
  effect <- as.character(parts[[1]])
  if (effect %in% c("endow", "creation", "rate")) {
    return(read_term(parts[[2]], name, effect))
  }
  parameter <- if (is.null(parts$parameter)) NA else eval(parts$parameter)
  parts$parameter <- NULL
  given <- c(unlist(parts[-1]), "", "")
  data.frame(name, effect, first = given[[1]], second = given[[2]], type, parameter)
}

effect_keys <- function(effects) {
  paste(effects$name, effects$shortName, effects$interaction1, effects$interaction2, effects$type)
}

# `rows` are those of `effects` that the formulas name, in the formulas' order; NA if RSiena has none.
rsiena_model <- function(folder, formulas, all_offered = TRUE) {
  formulas <- lapply(formulas, as.formula)
  dependents <- vapply(formulas, function(formula) as.character(formula[[2]]), "")
  terms <- do.call(rbind, unlist(recursive = FALSE, Map(
    function(formula, name) lapply(split_sum(formula[[3]]), read_term, name), formulas, dependents
  )))
  data <- read_panel(folder, dependents, setdiff(c(terms$first, terms$second), ""))
  effects <- RSiena::getEffects(data)
  rows <- match(do.call(paste, terms[1:5]), effect_keys(effects))
  if (all_offered && anyNA(rows)) stop("RSiena does not offer ", toString(terms$effect[is.na(rows)]))
  effects$include <- effects$basicRate
  effects$include[na.omit(rows)] <- TRUE
  given <- !is.na(rows) & !is.na(terms$parameter)
  effects$parm[rows[given]] <- terms$parameter[given]
  list(data = data, effects = effects, rows = rows, dependents = dependents)
}

# Rates come by variable and then by period, as tiewise takes them.
with_coefficients <- function(model, coefficients, rates) {
  numbers <- function(text) scan(text = text, sep = ",", quiet = TRUE)
  basic <- which(model$effects$basicRate)
  model$effects$initialValue[model$rows] <- numbers(coefficients)
  by_variable <- order(match(model$effects$name[basic], model$dependents))
  model$effects$initialValue[basic[by_variable]] <- numbers(rates)
  model
}

run_rsiena <- function(model, ..., keep_runs = FALSE) {
  capture.output({
    algorithm <- RSiena::sienaAlgorithmCreate(projname = NULL, silent = TRUE, ...)
    fit <- RSiena::siena07(
      algorithm, data = model$data, effects = model$effects, batch = TRUE, silent = TRUE,
      returnDeps = keep_runs
    )
  })
  fit
}

# Where the formulas' effects stand among a fit's coefficients and statistics.
fitted_rows <- function(model, fit) {
  match(effect_keys(model$effects[model$rows, ]), effect_keys(fit$requestedEffects))
}
