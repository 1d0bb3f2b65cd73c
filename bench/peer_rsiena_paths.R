# Does one job in RSiena. Prints "ready" once the data are read, and "done" at the end.
# Arguments: seed, job, runs, coefficients, rates, the panel's folder, formulas.
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "rsiena_model.R"))
arguments <- commandArgs(trailingOnly = TRUE)
seed <- as.integer(arguments[1])
job <- arguments[2]
runs <- as.integer(arguments[3])
groups <- list.dirs(arguments[6], recursive = FALSE)
folders <- if (job %in% c("each", "stats") && length(groups) > 0) groups else arguments[6]
models <- lapply(folders, rsiena_model, arguments[-(1:6)])
model <- if (nzchar(arguments[4])) with_coefficients(models[[1]], arguments[4], arguments[5]) else models[[1]]

# What a check needs of a fit: runs at its estimates.
last_phase <- function(model, ...) {
  run_rsiena(model, seed = seed, nsub = 0, n3 = runs, ...) # nolint: object_usage_linter.
}

jobs <- list(
  stats = function() lapply(models, function(one) RSiena:::getTargets(one$data, one$effects)),
  # A fit that diverges may end in an error, and the time until then counts.
  fit = function() try(run_rsiena(model, seed = seed)),
  each = function() RSiena::siena08(lapply(models, run_rsiena, seed = seed), projname = tempfile()),
  simulate = function() last_phase(model, simOnly = TRUE, cond = FALSE),
  time = function() summary(RSiena::sienaTimeTest(last_phase(model))),
  score = function() {
    tested <- model$rows[model$effects$initialValue[model$rows] == 0]
    model$effects[tested, c("fix", "test")] <- TRUE
    last_phase(model)
  },
  gof = function() {
    fit <- last_phase(model, keep_runs = TRUE)
    for (statistic in c(RSiena::IndegreeDistribution, RSiena::OutdegreeDistribution, RSiena::TriadCensus)) {
      RSiena::sienaGOF(fit, statistic, varName = model$dependents[1])
    }
  },
  importance = function() {
    effects <- model$effects[model$effects$include & !model$effects$basicRate, ]
    RSiena:::sienaRI(model$data, theta = effects$initialValue, effects = model$effects)
  }
)
cat("ready\n")
invisible(capture.output(jobs[[job]]()))
cat("done\n")
