% `make reference` writes this file from the commands' own tables.
\name{command-simulate}
\alias{simulate}
\title{Draw networks or panels from a fit, or from formulas with given coefficients}
\description{An ERGM's draws are close to independent: the burn-in and the steps between them follow from how fast the chains mix. A temporal ERGM draws each transition from its observed wave, or with \code{steps} runs forward. An actor-oriented model runs each period from its observed wave, for a set time.

The result has the tables summary (each statistic's mean and standard deviation), draws and, for an actor-oriented model, distances. \code{survey} writes an egocentric sample in their place.}
\usage{
simulate(
  ..., data = NULL, coef = NULL, constraints = NULL, nsim = NULL, networks = NULL,
  steps = NULL, impute = NULL, rates = NULL, panels = NULL, uncentered = NULL,
  both_ways = NULL, max_degree = NULL, model_type = NULL, free_overlap = NULL,
  survey = NULL, egos = NULL, oversample = NULL, duration = NULL, nodes = NULL,
  directed = NULL, undirected = NULL, network = NULL, wave = NULL, encoding = NULL,
  drop_blank = NULL, blank_level = NULL, seed = NULL, threads = NULL, shard = NULL,
  slurm = NULL, sbatch = NULL, no_submit = NULL, plot = NULL, out = NULL,
  progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT | DATA FORMULA...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{coef}{One coefficient for each statistic or decay, and for each offset that the formula gives none. With a fit, they replace its estimates.}
\item{constraints}{Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))". A formula, or its text.}
\item{nsim}{How many networks or runs to draw. With \code{panels} the default is 1. Default: \code{100}.}
\item{networks}{Write the networks to a new folder, as edge lists with a manifest; \code{wave} K then picks one. \code{TRUE} keeps the data set in the result instead.}
\item{steps}{Temporal ERGM: run on for K steps from the last wave, or from \code{wave}. With \code{networks}, \code{nsim} is then 1 by default.}
\item{impute}{Temporal ERGM: fill in the missing ties of waves that a transition starts from. Any of previous, next, 0 and 1, tried in turn.}
\item{rates}{SAOM: the basic rates, by variable and then period, or one for each variable. With a fit, they replace its estimates.}
\item{panels}{SAOM: draw whole panels from the first wave on, and write them to a new folder that saom reads. Several become its groups. \code{TRUE} keeps the data set in the result instead.}
\item{uncentered}{SAOM: the covariates to use as they are, not less their mean.}
\item{both_ways}{SAOM: allow changes up and down even in a period whose observed changes all go one way. \code{TRUE} or \code{FALSE}.}
\item{max_degree}{SAOM: nobody may name more than this many others.}
\item{model_type}{SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4 to 6: of a pair that meets, one, both, or the two jointly.}
\item{free_overlap}{SAOM: do not keep dependent networks nested or disjoint because they are so at every wave. \code{TRUE} or \code{FALSE}.}
\item{survey}{Write an egocentric sample of one simulated network, or, given DATA alone, of that network. \code{TRUE} keeps the data set in the result instead.}
\item{egos}{How many people that sample asks; by default everyone.}
\item{oversample}{Draw some groups more often, and weight the egos to match: community:rural=2.}
\item{duration}{Give the sample's ties ages, as if they lasted this many time steps on average.}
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
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws each statistic's draws and density; with \code{steps}, the ties at each step.}
