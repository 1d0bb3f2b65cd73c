# `make reference` writes this file from the commands' own tables.

datasets <- function(
  ..., threads = NULL, out = NULL, progress = NULL
) {
  invoke("datasets", list(...), environment())
}

import <- function(
  ..., role = NULL, directed = NULL, undirected = NULL, missing = NULL, ignore = NULL,
  tie_if = NULL, encoding = NULL, threads = NULL, out = NULL, progress = NULL
) {
  invoke("import", list(...), environment())
}

describe <- function(
  ..., data = NULL, by = NULL, nodes = NULL, directed = NULL, undirected = NULL, network = NULL,
  wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL, threads = NULL, plot = NULL,
  out = NULL, progress = NULL
) {
  invoke("describe", list(...), environment())
}

data <- function(
  ..., data = NULL, folder = NULL, format = NULL, export = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, threads = NULL, out = NULL, progress = NULL
) {
  invoke("data", list(...), environment())
}

stats <- function(
  ..., data = NULL, uncentered = NULL, both_ways = NULL, max_degree = NULL, model_type = NULL,
  free_overlap = NULL, impute = NULL, nodes = NULL, directed = NULL, undirected = NULL,
  network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL,
  threads = NULL, out = NULL, progress = NULL
) {
  invoke("stats", list(...), environment())
}

terms <- function(
  ..., data = NULL, threads = NULL, out = NULL, progress = NULL
) {
  invoke("terms", list(...), environment())
}

balance <- function(
  ..., sizes = NULL, mean_degree = NULL, rule = NULL, weight = NULL, within = NULL, names = NULL,
  threads = NULL, out = NULL, progress = NULL
) {
  invoke("balance", list(...), environment())
}

targets <- function(
  ..., data = NULL, population = NULL, group_sizes = NULL, rule = NULL, weight = NULL, sides = NULL,
  tie_age = NULL, dissolution = NULL, nodes = NULL, directed = NULL, undirected = NULL,
  network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL,
  threads = NULL, out = NULL, progress = NULL
) {
  invoke("targets", list(...), environment())
}

check <- function(
  ..., data = NULL, target_stats = NULL, constraints = NULL, offset_coef = NULL, population = NULL,
  group_sizes = NULL, rule = NULL, weight = NULL, sides = NULL, uncentered = NULL, both_ways = NULL,
  max_degree = NULL, model_type = NULL, free_overlap = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, threads = NULL, out = NULL, progress = NULL
) {
  invoke("check", list(...), environment())
}

ergm <- function(
  ..., data = NULL, method = NULL, constraints = NULL, offset_coef = NULL, no_loglik = NULL,
  start = NULL, time_limit = NULL, mc_error = NULL, max_t_ratio = NULL, loglik_error = NULL,
  target_stats = NULL, population = NULL, group_sizes = NULL, rule = NULL, weight = NULL,
  sides = NULL, nodes = NULL, directed = NULL, undirected = NULL, network = NULL, wave = NULL,
  encoding = NULL, drop_blank = NULL, blank_level = NULL, each = NULL, seed = NULL, threads = NULL,
  checkpoint = NULL, checkpoint_every = NULL, plot = NULL, out = NULL, no_data = NULL,
  progress = NULL
) {
  invoke("ergm", list(...), environment())
}

tergm <- function(
  ..., data = NULL, method = NULL, constraints = NULL, offset_coef = NULL, no_loglik = NULL,
  start = NULL, time_limit = NULL, mc_error = NULL, max_t_ratio = NULL, loglik_error = NULL,
  impute = NULL, nodes = NULL, directed = NULL, undirected = NULL, network = NULL, wave = NULL,
  encoding = NULL, drop_blank = NULL, blank_level = NULL, each = NULL, seed = NULL, threads = NULL,
  checkpoint = NULL, checkpoint_every = NULL, plot = NULL, out = NULL, no_data = NULL,
  progress = NULL
) {
  invoke("tergm", list(...), environment())
}

saom <- function(
  ..., data = NULL, conditional = NULL, offset_coef = NULL, fixed_rates = NULL, uncentered = NULL,
  both_ways = NULL, max_degree = NULL, model_type = NULL, free_overlap = NULL, start = NULL,
  time_limit = NULL, mc_error = NULL, max_t_ratio = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, each = NULL, seed = NULL, threads = NULL, checkpoint = NULL,
  checkpoint_every = NULL, plot = NULL, out = NULL, no_data = NULL, progress = NULL
) {
  invoke("saom", list(...), environment())
}

simulate <- function(
  ..., data = NULL, coef = NULL, constraints = NULL, nsim = NULL, networks = NULL, steps = NULL,
  impute = NULL, rates = NULL, panels = NULL, uncentered = NULL, both_ways = NULL,
  max_degree = NULL, model_type = NULL, free_overlap = NULL, survey = NULL, egos = NULL,
  oversample = NULL, duration = NULL, nodes = NULL, directed = NULL, undirected = NULL,
  network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL, seed = NULL,
  threads = NULL, shard = NULL, slurm = NULL, sbatch = NULL, no_submit = NULL, plot = NULL,
  out = NULL, progress = NULL
) {
  invoke("simulate", list(...), environment())
}

select <- function(
  ..., data = NULL, candidates = NULL, alpha = NULL, nsim = NULL, start = NULL, conditional = NULL,
  uncentered = NULL, fixed_rates = NULL, max_degree = NULL, both_ways = NULL, model_type = NULL,
  free_overlap = NULL, constraints = NULL, no_loglik = NULL, offset_coef = NULL, time_limit = NULL,
  mc_error = NULL, max_t_ratio = NULL, nodes = NULL, directed = NULL, undirected = NULL,
  network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL, seed = NULL,
  threads = NULL, checkpoint = NULL, checkpoint_every = NULL, plot = NULL, out = NULL,
  no_data = NULL, progress = NULL
) {
  invoke("select", list(...), environment())
}

meta <- function(
  ..., terms = NULL, max_std_error = NULL, encoding = NULL, threads = NULL, plot = NULL, out = NULL,
  progress = NULL
) {
  invoke("meta", list(...), environment())
}

netest <- function(
  ..., data = NULL, target_stats = NULL, constraints = NULL, offset_coef = NULL, dissolution = NULL,
  duration = NULL, departure_rate = NULL, method = NULL, population = NULL, group_sizes = NULL,
  rule = NULL, weight = NULL, sides = NULL, tie_age = NULL, start = NULL, time_limit = NULL,
  nodes = NULL, directed = NULL, undirected = NULL, network = NULL, wave = NULL, encoding = NULL,
  drop_blank = NULL, blank_level = NULL, seed = NULL, threads = NULL, checkpoint = NULL,
  checkpoint_every = NULL, out = NULL, no_data = NULL, progress = NULL
) {
  invoke("netest", list(...), environment())
}

netdx <- function(
  ..., nsim = NULL, nsteps = NULL, static = NULL, monitor = NULL, seed = NULL, threads = NULL,
  plot = NULL, out = NULL, progress = NULL
) {
  invoke("netdx", list(...), environment())
}

netsim <- function(
  ..., data = NULL, type = NULL, model = NULL, param = NULL, init = NULL, param_table = NULL,
  random_param = NULL, scenarios = NULL, baseline = NULL, nsim = NULL, nsteps = NULL,
  save_state = NULL, from_state = NULL, checkpoint = NULL, checkpoint_every = NULL,
  track_every = NULL, on_step = NULL, level = NULL, trees = NULL, figure = NULL, show = NULL,
  nodes = NULL, directed = NULL, undirected = NULL, network = NULL, wave = NULL, encoding = NULL,
  drop_blank = NULL, blank_level = NULL, seed = NULL, threads = NULL, shard = NULL, slurm = NULL,
  sbatch = NULL, no_submit = NULL, plot = NULL, out = NULL, progress = NULL
) {
  invoke("netsim", list(...), environment())
}

diagnose <- function(
  ..., threads = NULL, plot = NULL, out = NULL, progress = NULL
) {
  invoke("diagnose", list(...), environment())
}

gof <- function(
  ..., statistics = NULL, terms = NULL, by_period = NULL, blank_missing = NULL, nsim = NULL,
  seed = NULL, threads = NULL, plot = NULL, out = NULL, progress = NULL
) {
  invoke("gof", list(...), environment())
}

test <- function(
  ..., wald = NULL, score = NULL, time = NULL, nsim = NULL, seed = NULL, threads = NULL, out = NULL,
  progress = NULL
) {
  invoke("test", list(...), environment())
}

interpret <- function(
  ..., level = NULL, selection = NULL, influence = NULL, endowment = NULL, importance = NULL,
  network = NULL, values = NULL, raw = NULL, mean_similarity = NULL, alters = NULL, period = NULL,
  threads = NULL, plot = NULL, out = NULL, progress = NULL
) {
  invoke("interpret", list(...), environment())
}

predict <- function(
  ..., data = NULL, type = NULL, by = NULL, top = NULL, changes = NULL, nsim = NULL,
  distribution = NULL, coef = NULL, constraints = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, seed = NULL, threads = NULL, out = NULL, progress = NULL
) {
  invoke("predict", list(...), environment())
}

table <- function(
  ..., format = NULL, names = NULL, rename = NULL, omit = NULL, digits = NULL, stars = NULL,
  no_rates = NULL, node_terms = NULL, threads = NULL, plot = NULL, out = NULL, progress = NULL
) {
  invoke("table", list(...), environment())
}

report <- function(
  ..., names = NULL, title = NULL, digits = NULL, nsim = NULL, no_gof = NULL, seed = NULL,
  threads = NULL, out = NULL, progress = NULL
) {
  invoke("report", list(...), environment())
}

batch <- function(
  ..., seed = NULL, threads = NULL, shard = NULL, slurm = NULL, sbatch = NULL, no_submit = NULL,
  out = NULL, progress = NULL
) {
  invoke("batch", list(...), environment())
}

merge <- function(
  ..., threads = NULL, plot = NULL, out = NULL, progress = NULL
) {
  invoke("merge", list(...), environment())
}

help <- function(
  ..., threads = NULL, out = NULL, progress = NULL
) {
  invoke("help", list(...), environment())
}
