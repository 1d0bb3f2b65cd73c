% `make reference` writes this file from the commands' own tables.
\name{command-saom}
\alias{saom}
\title{Fit a stochastic actor-oriented model (SIENA) to two or more waves}
\description{Takes one formula for each dependent network or behaviour, with RSiena's short names. The method of moments runs until it has converged and needs no reruns. An effect that diverges or is not identified is exit 3.

The result has the tables coefficients, rates and, for test() effects, score_tests; and the values converged and max_convergence. Save it with \code{out} for the commands that check, interpret and report a fit.}
\usage{
saom(
  ..., data = NULL, conditional = NULL, offset_coef = NULL, fixed_rates = NULL,
  uncentered = NULL, both_ways = NULL, max_degree = NULL, model_type = NULL,
  free_overlap = NULL, start = NULL, time_limit = NULL, mc_error = NULL,
  max_t_ratio = NULL, nodes = NULL, directed = NULL, undirected = NULL, network = NULL,
  wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL, each = NULL,
  seed = NULL, threads = NULL, checkpoint = NULL, checkpoint_every = NULL, plot = NULL,
  out = NULL, no_data = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{conditional}{Run each period until this variable has changed as much as observed; none runs it for a set time. By default a lone dependent variable is conditioned on, unless actors join or leave.}
\item{offset_coef}{The coefficients of the offset() effects, in order.}
\item{fixed_rates}{Basic rates to hold, by variable and then period, with NA for those to estimate. The fit is then unconditional.}
\item{uncentered}{SAOM: the covariates to use as they are, not less their mean.}
\item{both_ways}{SAOM: allow changes up and down even in a period whose observed changes all go one way. \code{TRUE} or \code{FALSE}.}
\item{max_degree}{SAOM: nobody may name more than this many others.}
\item{model_type}{SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4 to 6: of a pair that meets, one, both, or the two jointly.}
\item{free_overlap}{SAOM: do not keep dependent networks nested or disjoint because they are so at every wave. \code{TRUE} or \code{FALSE}.}
\item{start}{Start from a saved fit's coefficients and rates, matched by name. New effects start at 0. A fit, or the path of one.}
\item{time_limit}{Stop after this long. A fit that has not converged by then is exit 3.}
\item{mc_error}{The largest Monte Carlo error of a coefficient, in standard errors. Default: \code{0.05}.}
\item{max_t_ratio}{Converged means every t-ratio under this, on at least 10/T^2 fresh runs. Default: \code{0.1}.}
\item{nodes}{The node table of a network file: ids, then attributes. A path, or a data frame.}
\item{directed}{Read a network file as directed. \code{TRUE} or \code{FALSE}.}
\item{undirected}{Read a network file as undirected. \code{TRUE} or \code{FALSE}.}
\item{network}{The network to use where the data hold several. By default, the first.}
\item{wave}{The wave to use where the data hold several, from 1.}
\item{encoding}{The encoding of text files, such as windows-1252, unless a manifest gives one. By default, UTF-8.}
\item{drop_blank}{Leave out the nodes that have a blank in any of these attributes.}
\item{blank_level}{Treat blank as a level of its own in these attributes.}
\item{each}{Fit the model to every group by itself, in parallel. `tiewise meta` combines the saved fits. \code{TRUE} or \code{FALSE}.}
\item{seed}{Fixes the result, on any number of threads. Without it a seed is drawn and recorded.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{checkpoint}{Keep the fit's progress in this folder. The same call then resumes it, with the same result.}
\item{checkpoint_every}{How often that progress is saved, unless the disk is too slow for that. Default: \code{5}.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{no_data}{Leave the node-level data out of the saved fit. \code{TRUE} or \code{FALSE}.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws the coefficients, with 95\% intervals.}
