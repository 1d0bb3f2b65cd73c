# Times R's ergm, ergm.multi, tergm and texreg on the jobs of paths.py.
# It takes and prints what peer_paths.py does.
suppressMessages(library(tergm))
arguments <- commandArgs(trailingOnly = TRUE)
limits <- strsplit(arguments[-(1:11)], "=")
draws <- as.integer(arguments[10])
invisible(mem.maxVSize(2000))
set.seed(1)

seconds_of <- function(work) {
  sum(system.time(suppressWarnings(suppressMessages(work())), gcFirst = FALSE)[c("user.self", "sys.self")])
}

# In a child, which can be stopped. Negated if it is, and NaN if it fails. A quick job gets a second try,
# since the first pays for copying pages.
within <- function(limit, work) {
  child <- parallel::mcparallel({
    first <- seconds_of(work)
    if (first < 0.07) min(first, seconds_of(work)) else first
  })
  while (is.null(found <- parallel::mccollect(child, wait = FALSE, timeout = 0.03))) {
    if (scan(file.path("/proc", child$pid, "schedstat"), n = 1, quiet = TRUE) / 1e9 > limit + 0.1) {
      tools::pskill(child$pid, tools::SIGKILL)
      suppressWarnings(parallel::mccollect(child))
      return(-limit)
    }
  }
  if (is.numeric(found[[1]])) found[[1]] else NaN
}

# So that no child has to load code.
data(florentine)
invisible(seconds_of(function() texreg::screenreg(ergm(flomarriage ~ edges + nodecov("wealth")))))

as_network <- function(ties, nodes) {
  first_mode <- if (is.null(nodes[["mode"]])) FALSE else sum(nodes[["mode"]] == 0)
  ends <- stats::na.omit(cbind(match(ties$from, nodes$id), match(ties$to, nodes$id)))
  net <- network::network.initialize(nrow(nodes), directed = as.logical(arguments[4]), bipartite = first_mode)
  net <- network::add.edges(net, ends[, 1], ends[, 2])
  network::set.vertex.attribute(net, names(nodes)[-1], nodes[-1])
}

study <- new.env()
reading <- seconds_of(function() {
  nodes <- read.csv(arguments[2])
  waves <- lapply(strsplit(arguments[3], ",")[[1]], read.csv)
  groups <- if (is.null(nodes[["class"]])) list(nodes) else split(nodes, nodes[["class"]])
  study$ties <- sum(vapply(waves, nrow, 0))
  study$graphs <- Map(as_network, waves, groups)
  joint <- if (length(waves) > 1) tergm::NetSeries else if (length(groups) > 1) ergm.multi::Networks
  study$net <- if (is.null(joint)) study$graphs[[1]] else joint(study$graphs)
})

on_network <- function(terms, net = study$net) as.formula(paste("net ~", terms))
plain <- on_network(arguments[5])
whole <- on_network(arguments[6])
larger <- on_network(paste(arguments[5], "+", arguments[7]))
coefficients <- lapply(strsplit(c(plain = arguments[8], whole = arguments[9]), ","), as.numeric)

# For one effective draw of the slowest statistic, by the rule of peer_paths.py.
draw_seconds <- memoise::memoise(function(model) {
  run <- function(count, interval) {
    control <- control.simulate.formula(MCMC.burnin = 0, MCMC.interval = interval)
    simulate(get(model), nsim = count, coef = coefficients[[model]], output = "stats", control = control)
  }
  sweeps <- min(400, max(1e6 %/% study$ties, 8))
  setting_up <- min(replicate(2, seconds_of(function() run(1, 1))))
  each <- (seconds_of(function() study$drawn <- run(sweeps, study$ties)) - setting_up) / sweeps
  effective <- coda::effectiveSize(study$drawn)
  max(each, 0) * max(8, sweeps / effective[effective > 0])
})

simulate_seconds <- function(model, count) (count + 4) * draw_seconds(model)

gof_seconds <- function(model, limit) {
  run <- function(count) {
    control <- ergm::control.gof.formula(nsim = count, MCMC.burnin = 0, MCMC.interval = 1)
    work <- function() ergm::gof(get(model), coef = coefficients[[model]], control = control)
    within(max(7 * limit / draws, 0.3), work)
  }
  fewer <- run(2)
  more <- if (isTRUE(fewer >= 0)) run(6) else fewer
  seconds <- simulate_seconds(model, draws)
  if (is.na(more)) NaN else if (more < 0) -max(seconds, limit) else seconds + draws * max(more - fewer, 0) / 4
}

chances <- function() predict(whole, coefficients$whole)
alone <- sub("^N\\(~", "(", arguments[5])
pseudo <- function() ergm::ergm(whole, estimate = "MPLE", eval.loglik = FALSE)
sex <- function(ends) network::get.vertex.attribute(study$net, "sex")[ends]
plain_jobs <- list(
  describe = function() lapply(study$graphs, summary, print.adj = FALSE),
  stats = function() summary(whole),
  exact = function() ergm(plain),
  mple = pseudo,
  predict = chances,
  "predict-csv" = function() write.csv(chances(), nullfile()),
  "predict-by" = function() with(chances(), tapply(p, list(sex(tail), sex(head)), mean)),
  "predict-top" = function() order(-chances()$p)[1:100],
  "test-score" = function() ergm(larger),
  select = function() anova(ergm(plain), ergm(larger)),
  each = function() lapply(study$graphs, function(net) ergm(on_network(alone, net))),
  batch = function() replicate(as.integer(arguments[11]), pseudo())
)
jobs <- c(lapply(plain_jobs, function(work) function(limit) within(limit, work)), list(
  data = function(limit) reading,
  import = function(limit) reading,
  table = function(limit) {
    fit <- if (isTRUE(within(0.3, pseudo) >= 0)) suppressMessages(pseudo()) else return(NaN)
    within(limit, function() texreg::screenreg(list(fit, fit)))
  },
  "simulate-exact" = function(limit) simulate_seconds("plain", draws),
  simulate = function(limit) simulate_seconds("whole", draws),
  "test-simulated" = function(limit) simulate_seconds("whole", 4000),
  "gof-exact" = function(limit) gof_seconds("plain", limit),
  gof = function(limit) gof_seconds("whole", limit),
  report = function(limit) gof_seconds("whole", limit)
))

cat("read", reading, "\n")
for (pair in limits[vapply(limits, `[`, "", 1) %in% names(jobs)]) {
  cat(pair[1], tryCatch(jobs[[pair[1]]](as.numeric(pair[2])), error = function(e) NaN), "\n")
}
