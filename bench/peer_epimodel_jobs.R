# Times EpiModel on each job in the JSON file that epidemic_paths.py names, and prints its number and its
# processor seconds on a line. A job that passes its limit is stopped, and its seconds get a minus sign.
suppressMessages(library(EpiModel))
words <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(words[1]))

as_formula <- function(text) as.formula(paste("~", if (nzchar(text)) text else "."), env = globalenv())

population <- function(folder) {
  nodes <- read.csv(file.path(folder, "nodes.csv"))
  people <- networkLite::networkLite(nrow(nodes))
  for (name in setdiff(names(nodes), "id")) {
    people <- EpiModel::set_vertex_attribute(people, name, nodes[[name]])
  }
  people
}

dissolution <- function(model) {
  terms <- paste0("offset(", strsplit(model$dissolution, " + ", fixed = TRUE)[[1]], ")", collapse = " + ")
  EpiModel::dissolution_coefs(as_formula(terms), model$durations, d.rate = model$departure_rate)
}

# What netest returns, from tiewise's coefficients: its own fit may have been stopped.
given_fit <- function(model) {
  formation <- as_formula(model$formula)
  constraints <- as_formula(model$constraints)
  cross_section <- as.numeric(model$cross_section)
  start <- simulate(
    formation,
    coef = cross_section, basis = population(model$folder), constraints = constraints, dynamic = FALSE,
    control = ergm::control.simulate.formula(MCMC.burnin = 200 * model$targets[1])
  )
  structure(class = "netest", list(
    formation = formation, formula = formation, constraints = constraints, newnetwork = start,
    target.stats = model$targets, target.stats.names = model$names, coef.diss = dissolution(model),
    coef.form = as.numeric(model$coefficients), coef.form.crude = cross_section,
    edapprox = TRUE, nested.edapprox = TRUE
  ))
}

prepare_netest <- function(job, approximate = TRUE) {
  model <- job$models[[1]]
  people <- population(model$folder)
  constraints <- as_formula(model$constraints)
  function() {
    EpiModel::netest(
      people, as_formula(model$formula), model$targets, dissolution(model), constraints,
      edapprox = approximate
    )
  }
}

prepare_egmme <- function(job) prepare_netest(job, approximate = FALSE)

prepare_netdx <- function(job) {
  fit <- given_fit(job$models[[1]])
  function() EpiModel::netdx(fit, nsims = job$runs, nsteps = job$steps, verbose = FALSE)
}

prepare_netsim <- function(job) {
  fits <- lapply(job$models, given_fit)
  control <- EpiModel::control.net(
    type = job$type, nsteps = job$steps, nsims = job$runs, resimulate.network = TRUE, tergmLite = TRUE,
    save.nwstats = FALSE, verbose = FALSE
  )
  initial <- do.call(EpiModel::init.net, job$initial)
  function() {
    for (parameters in job$scenarios) {
      EpiModel::netsim(fits, do.call(EpiModel::param.net, parameters), initial, control)
    }
  }
}

user_seconds <- function(process) {
  as.numeric(strsplit(readLines(sprintf("/proc/%d/stat", process)), " ")[[1]][14]) / 100
}

# In a process of its own, since ergm catches the error that R's own time limit raises.
seconds_of <- function(job) {
  call <- suppressMessages(get(paste0("prepare_", job$command))(job))
  child <- parallel::mcparallel(mc.set.seed = FALSE, silent = TRUE, {
    system.time(suppressWarnings(suppressMessages(call())), gcFirst = FALSE)[["user.self"]]
  })
  while (is.null(done <- parallel::mccollect(child, wait = FALSE, timeout = 0.02))) {
    if (user_seconds(child$pid) > job$limit) {
      tools::pskill(child$pid, tools::SIGKILL)
      suppressWarnings(parallel::mccollect(child))
      return(-job$limit)
    }
  }
  if (is.numeric(done[[1]])) return(done[[1]])
  message("EpiModel failed on ", job$label, ": ", done[[1]])
  NaN
}

# The first calls of a session also load and compile code.
invisible(suppressMessages({
  first <- netest(
    networkLite::networkLite(50), ~ edges + concurrent, c(20, 10), dissolution_coefs(~ offset(edges), 10)
  )
  netdx(first, nsteps = 20, verbose = FALSE)
  netsim(first, param.net(inf.prob = 0.5), init.net(i.num = 5), control.net(
    type = "SI", nsteps = 3, resimulate.network = TRUE, tergmLite = TRUE, verbose = FALSE
  ))
}))
jobs <- jsonlite::read_json(words[2], simplifyVector = TRUE, simplifyDataFrame = FALSE)
for (number in seq_along(jobs)) {
  if (jobs[[number]]$command %in% c("netest", "egmme", "netdx", "netsim")) {
    cat(number - 1, seconds_of(jobs[[number]]), "\n")
  }
}
