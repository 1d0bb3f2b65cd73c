# Times RSiena on one model, and prints a name and a figure on each line.
# Arguments: seed, runs to simulate (0 to fit), their coefficients and rates, the panel's folder, formulas.
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "rsiena_model.R"))
arguments <- commandArgs(trailingOnly = TRUE)
seed <- as.integer(arguments[1])
runs <- as.integer(arguments[2])
model <- rsiena_model(arguments[5], arguments[-(1:5)])

# One thread's processor time, which other work on the machine disturbs less than the clock.
seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])

if (runs > 0) {
  model <- with_coefficients(model, arguments[3], arguments[4])
  # Setting up takes seconds on a large panel, so a simulation is timed as the cost of doubling it.
  times <- vapply(c(runs, 2 * runs), function(count) {
    seconds(run_rsiena(model, seed = seed, nsub = 0, n3 = count, simOnly = TRUE, cond = FALSE))
  }, 0)
  cat("simulate", diff(times), "\n")
} else {
  taken <- seconds(fit <- run_rsiena(model, seed = seed))
  cat("fit", taken, "\nconvergence", fit$tconv.max, "\n")
  cat(paste("estimate", fit$theta[fitted_rows(model, fit)]), sep = "\n")
}
