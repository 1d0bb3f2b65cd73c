# R's generics for a fit of any family. Every number comes from the fit's tables.

coef.tiewise_fit <- function(object, ...) {
  stats::setNames(object$coefficients$estimate, object$coefficients$term)
}

vcov.tiewise_fit <- function(object, ...) {
  terms <- object$covariance[[1L]]
  matrix(unlist(object$covariance[-1L], use.names = FALSE), length(terms), dimnames = list(terms, terms))
}

confint.tiewise_fit <- function(object, parm, level = 0.95, ...) {
  bounds <- stats::confint.default(object, parm, level)
  rows <- object$coefficients
  bounds[rownames(bounds) %in% rows$term[is.na(rows$std_error)], ] <- NA
  bounds
}

nobs.tiewise_fit <- function(object, ...) object$values[["dyads"]]

logLik.tiewise_fit <- function(object, ...) {
  loglik <- object$values[["loglik"]]
  if (is.na(loglik)) {
    refuse("This fit has no log-likelihood. Only an ERGM fitted by MLE, without no_loglik, has one.")
  }
  estimated <- sum(object$coefficients$role == "estimated")
  structure(loglik, df = estimated, nobs = stats::nobs(object), class = "logLik")
}

summary.tiewise_fit <- function(object, ...) {
  headings <- c(
    estimate = "Estimate", std_error = "Std. Error", mc_error = "MC error", z = "z value", p = "Pr(>|z|)"
  )
  coefficients <- as.matrix(object$coefficients[names(headings)])
  dimnames(coefficients) <- list(object$coefficients$term, unname(headings))
  structure(list(coefficients = coefficients, text = format(object)), class = "tiewise_summary")
}

print.tiewise_summary <- function(x, ...) {
  writeLines(x$text)
  invisible(x)
}

# nolint start: object_name_linter. These are the names of other packages' generics and their arguments.
predict.tiewise_fit <- function(object, ..., conditional = NULL) {
  type <- if (!is.null(conditional)) list(type = if (conditional) "conditional" else "unconditional")
  as.data.frame(run_with("predict", c(list(object, ...), type)))
}

# A draw of several groups or transitions is a list of those, by name. Runs forward in time are panels,
# which come run by run.
split_draws <- function(drawn, nsim, forward) {
  names <- drawn$tables$groups$name
  if (is.null(names)) {
    return(if (forward) list(drawn) else lapply(seq_len(nsim), as_given, drawn))
  }
  groups <- stats::setNames(lapply(names, group_of, x = drawn), names)
  if (!forward) {
    return(lapply(seq_len(nsim), function(draw) lapply(groups, as_given, wave = draw)))
  }
  if (nsim > 1) names(groups) <- sub("-?draw[0-9]+$", "", names)
  runs <- unname(split(groups, rep(seq_len(nsim), each = length(groups) / nsim)))
  if (length(groups) == nsim) lapply(runs, `[[`, 1L) else runs
}

simulate.tiewise_fit <- function(object, nsim = 1, seed = NULL, ..., output = c("network", "stats")) {
  given <- list(object, nsim = nsim, seed = seed, ...)
  if (match.arg(output) == "stats") {
    return(as.matrix(run_with("simulate", given)$draws[-1L]))
  }
  drawn <- if ("saom" %in% c(object$kind, object$values[["family"]])) {
    panels <- run_with("simulate", c(given, panels = TRUE))$outputs$panels
    if (nsim == 1) list(panels) else lapply(panels$groups$name, group_of, x = panels)
  } else {
    networks <- run_with("simulate", c(given, networks = TRUE))$outputs$networks
    split_draws(networks, nsim, !is.null(given[["steps"]]))
  }
  if (nsim == 1) drawn[[1L]] else drawn
}

gof.tiewise_fit <- function(object, ...) run_command("gof", object, ...)

tidy.tiewise_fit <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...) {
  tidied <- x$coefficients[c("term", "estimate", "std_error", "mc_error", "z", "p")]
  names(tidied) <- c("term", "estimate", "std.error", "mcmc.error", "statistic", "p.value")
  if (conf.int) tidied[c("conf.low", "conf.high")] <- as.data.frame(stats::confint(x, level = conf.level))
  scaled <- intersect(c("estimate", "conf.low", "conf.high"), names(tidied))
  if (exponentiate) tidied[scaled] <- exp(tidied[scaled])
  tidied
}

glance.tiewise_fit <- function(x, ...) {
  columns <- c(
    method = "method", converged = "converged", logLik = "loglik", AIC = "aic", BIC = "bic", nobs = "dyads"
  )
  list2DF(lapply(columns, function(name) x$values[[name]] %||% NA))
}
# nolint end
