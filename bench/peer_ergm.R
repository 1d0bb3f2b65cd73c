# Times R's ergm, ergm.multi or tergm on one model, and prints a job and its seconds on each line.
# Arguments: seed, node table, edge lists (one for each wave), directed, formula, whether to time gof too, and
# any constraints. Nodes may have the columns class (their group) and mode, and ties the column value.
suppressMessages(library(ergm))
arguments <- commandArgs(trailingOnly = TRUE)
nodes <- read.csv(arguments[2], tryLogical = FALSE)
waves <- lapply(strsplit(arguments[3], ",")[[1]], read.csv)

as_network <- function(ties, nodes) {
  directed <- as.logical(arguments[4])
  first_mode <- if (is.null(nodes[["mode"]])) FALSE else sum(nodes[["mode"]] == 0)
  net <- network::network.initialize(nrow(nodes), directed = directed, bipartite = first_mode)
  ties <- ties[ties$from %in% nodes$id, ]
  net <- network::add.edges(net, match(ties$from, nodes$id), match(ties$to, nodes$id))
  if (anyNA(ties$value)) {
    net <- network::set.edge.attribute(net, "na", is.na(ties$value))
  }
  for (attribute in setdiff(names(nodes), "id")) {
    net <- network::set.vertex.attribute(net, attribute, nodes[[attribute]])
  }
  net
}

estimate <- ergm
if (length(waves) > 1) {
  suppressMessages(library(tergm))
  net <- lapply(waves, as_network, nodes)
  estimate <- function(...) tergm::tergm(..., estimate = "CMLE")
} else if (!is.null(nodes[["class"]])) {
  suppressMessages(library(ergm.multi))
  net <- ergm.multi::Networks(lapply(split(nodes, nodes[["class"]]), as_network, ties = waves[[1]]))
} else {
  net <- as_network(waves[[1]], nodes)
}

timed <- function(job, call) {
  seconds <- system.time(value <- suppressMessages(call))[["elapsed"]]
  cat(job, seconds, "\n")
  invisible(value)
}

limits <- if (length(arguments) > 6 && nzchar(arguments[7])) arguments[7] else "."
constraints <- as.formula(paste("~", limits))
set.seed(as.integer(arguments[1]))
cat("ready", proc.time()[["elapsed"]], "\n")
flush(stdout())
fit <- timed("fit", estimate(as.formula(paste("net ~", arguments[5])), constraints = constraints))
cat("loglik", format(logLik(fit), digits = 10), "\n")
cat("first", coef(fit)[[1]], "\n")
if (as.logical(arguments[6])) {
  timed("gof", gof(fit, control = control.gof.ergm(nsim = 100)))
}
