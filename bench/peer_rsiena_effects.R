# Prints what RSiena makes of some effects: a name and a figure on each line, in the order of the formulas.
# Arguments: seed, job, coefficients, rates, the panel's folder, formulas.
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "rsiena_model.R"))
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[2]
model <- rsiena_model(arguments[5], arguments[-(1:5)], all_offered = job != "definitions")
included <- which(model$effects$include)
choices <- included[model$effects$type[included] != "rate"]
put <- function(name, figures) cat(paste(name, ifelse(is.na(figures), NaN, figures)), sep = "\n")

if (job == "definitions") {
  put("target", rowSums(RSiena:::getTargets(model$data, model$effects))[match(model$rows, included)])
  changes <- RSiena:::getChangeContributions(model$data, model$effects)[[1]][[1]]
  spreads <- vapply(seq_along(choices), function(k) {
    variable <- model$data$depvars[[model$effects$name[choices[k]]]]
    options <- switch(attr(variable, "type"),
      behavior = 3,
      bipartite = ncol(variable) + 1,
      ncol(variable)
    )
    variances <- vapply(changes[[k]], function(actor) var(actor[seq_len(options)], na.rm = TRUE), 0)
    sqrt(mean(variances, na.rm = TRUE))
  }, 0)
  put("spread", spreads[match(model$rows, choices)])
} else if (job == "importance") {
  model <- with_coefficients(model, arguments[3], arguments[4])
  found <- RSiena:::sienaRI(model$data, theta = model$effects$initialValue[choices], effects = model$effects)
  by_variable <- if (length(model$dependents) > 1) found else list(found)
  for (figure in c("expectedRI", "expectedI")) {
    put(figure, unlist(lapply(by_variable, function(one) one[[figure]][[1]]))[match(model$rows, choices)])
  }
  put("certainty", vapply(by_variable, function(one) mean(one$RHActors[[1]], na.rm = TRUE), 0))
} else {
  model <- with_coefficients(model, arguments[3], arguments[4])
  runs <- as.integer(job)
  fit <- run_rsiena(model, seed = as.integer(arguments[1]), nsub = 0, n3 = runs, simOnly = TRUE, cond = FALSE)
  statistics <- apply(fit$sf2, c(1, 3), sum)[, fitted_rows(model, fit)]
  put("mean", colMeans(statistics))
  put("sd", apply(statistics, 2, sd))
}
