% `make reference` writes this file from the commands' own tables.
\name{command-netsim}
\alias{netsim}
\title{Simulate an epidemic on a dynamic network}
\description{The network is a fit of netest, a layer for each fit, or is observed. SI, SIR and SIS have EpiModel's parameters: inf.prob, act.rate, rec.rate, inter.eff, inter.start, a.rate, ds.rate, di.rate and dr.rate, with .g2 for the second of two groups.

The result has the tables epidemic (means over time), bands, runs, transmissions, outcomes and totals. Scenarios share their random numbers, and the table averted compares them. The table drift sets the networks' statistics beside their targets.}
\usage{
netsim(
  ..., data = NULL, type = NULL, model = NULL, param = NULL, init = NULL,
  param_table = NULL, random_param = NULL, scenarios = NULL, baseline = NULL,
  nsim = NULL, nsteps = NULL, save_state = NULL, from_state = NULL, checkpoint = NULL,
  checkpoint_every = NULL, track_every = NULL, on_step = NULL, level = NULL,
  trees = NULL, figure = NULL, show = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, seed = NULL, threads = NULL, shard = NULL, slurm = NULL,
  sbatch = NULL, no_submit = NULL, plot = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT... | DATA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{type}{The disease: lifelong, with immunity after it, or without. One of \code{"SI"}, \code{"SIR"}, \code{"SIS"}. Default: \code{SI}.}
\item{model}{A disease model in YAML, in place of \code{type}. A path, or a list with the file's keys.}
\item{param}{A parameter, such as inf.prob=0.3, or a list by time since infection: inf.prob=0.9,0.1. Repeat it for each. In R, give one named vector or list.}
\item{init}{How many people start in a state, such as i.num=10. Repeat it for each. In R, give one named vector or list.}
\item{param_table}{Parameters in a table with the columns param, value and type. \code{param} overrides it. A path, or a data frame.}
\item{random_param}{A parameter that is drawn for each run, such as "inf.prob=uniform(0.2,0.6)". Repeat it for each. In R, give one named vector or list.}
\item{scenarios}{Scenarios in a table with the columns .scenario.id and .at, then the parameters that change. A path, or a data frame.}
\item{baseline}{The scenario that the others are compared with. By default, the first.}
\item{nsim}{Runs of each scenario. With \code{from_state} the default is one for each state. Default: \code{20}.}
\item{nsteps}{The last time of a run. Time 1 is the initial state. Default: \code{100}.}
\item{save_state}{Save the end of each run in this folder, as a burn-in to start from.}
\item{from_state}{Start the runs from those that \code{save_state} put in this folder. Time goes on from theirs.}
\item{checkpoint}{Keep the runs' progress in this folder. The same call then resumes them, with the same result.}
\item{checkpoint_every}{How often a run's progress is kept. Default: \code{60}.}
\item{track_every}{Measure the fitted networks' statistics every N steps, or with 0 never. By default, a round number near the square root of the steps.}
\item{on_step}{From Python, R or C: a function that is called at each step, and can read and change the people and parameters, and record values.}
\item{level}{The coverage of bands and intervals. Default: \code{0.95}.}
\item{trees}{Keep the transmissions of the first N runs. By default, of as many as fit in a million rows, and at least one.}
\item{figure}{What \code{plot} draws: measures over time, or the first run's transmission tree. One of \code{"curves"}, \code{"tree"}. Default: \code{curves}.}
\item{show}{The measures whose curves are drawn: columns of epidemic, prevalence, incidence, population, averted.}
\item{nodes}{The node table of a network file: ids, then attributes. A path, or a data frame.}
\item{directed}{Read a network file as directed. \code{TRUE} or \code{FALSE}.}
\item{undirected}{Read a network file as undirected. \code{TRUE} or \code{FALSE}.}
\item{network}{The network to use where the data hold several. By default, the first.}
\item{wave}{The wave to use where the data hold several, from 1.}
\item{encoding}{The encoding of text files, such as windows-1252, unless a manifest gives one. By default, UTF-8.}
\item{drop_blank}{Leave out the nodes that have a blank in any of these attributes.}
\item{blank_level}{Treat blank as a level of its own in these attributes.}
\item{seed}{Fixes the result, on any number of threads. Without it a seed is drawn and recorded.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{shard}{Do only part I of N, from 1. It needs a seed; `tiewise merge` joins the saved parts.}
\item{slurm}{Submit N parts as a Slurm job array, and a job that merges them into \code{out}.}
\item{sbatch}{An option of sbatch for those jobs, such as time=2:00:00. Repeat it for each. In R, give one named vector or list.}
\item{no_submit}{Only write the scripts of \code{slurm}. \code{TRUE} or \code{FALSE}.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws the epidemic over time, or its transmission tree.}
