% `make reference` writes this file from the commands' own tables.
\name{command-select}
\alias{select}
\title{Build an actor-oriented model or an ERGM by forward selection}
\description{Fits the baseline and score-tests the first block of candidates. If the block is significant, it adds the candidates that are significant themselves, or else the strongest, and refits from the last estimates. Then it takes the next block.

The result is the last fit, which \code{out} saves for the other commands, with the trail in the table steps.}
\usage{
select(
  ..., data = NULL, candidates = NULL, alpha = NULL, nsim = NULL, start = NULL,
  conditional = NULL, uncentered = NULL, fixed_rates = NULL, max_degree = NULL,
  both_ways = NULL, model_type = NULL, free_overlap = NULL, constraints = NULL,
  no_loglik = NULL, offset_coef = NULL, time_limit = NULL, mc_error = NULL,
  max_t_ratio = NULL, nodes = NULL, directed = NULL, undirected = NULL, network = NULL,
  wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL, seed = NULL,
  threads = NULL, checkpoint = NULL, checkpoint_every = NULL, plot = NULL, out = NULL,
  no_data = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{candidates}{Terms to test jointly, as one or more formulas joined by ';'. Give it again for each later block. In R, give one vector or list.}
\item{alpha}{A test is significant if its p is under this. Default: \code{0.05}.}
\item{nsim}{The simulations behind each score test. By default, as for test.}
\item{start}{Start the baseline from a saved fit's coefficients. A fit, or the path of one.}
\item{conditional}{As for saom.}
\item{uncentered}{As for saom.}
\item{fixed_rates}{As for saom.}
\item{max_degree}{As for saom.}
\item{both_ways}{As for saom. \code{TRUE} or \code{FALSE}.}
\item{model_type}{As for saom.}
\item{free_overlap}{As for saom. \code{TRUE} or \code{FALSE}.}
\item{constraints}{As for ergm. A formula, or its text.}
\item{no_loglik}{As for ergm. \code{TRUE} or \code{FALSE}.}
\item{offset_coef}{The coefficients of the baseline's offsets, in order.}
\item{time_limit}{The longest that each fit may take.}
\item{mc_error}{The largest Monte Carlo error of a coefficient, in standard errors.}
\item{max_t_ratio}{A fit has converged when every t-ratio is under this.}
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
\item{checkpoint}{Keep the fit's progress in this folder. The same call then resumes it, with the same result.}
\item{checkpoint_every}{How often that progress is saved, unless the disk is too slow for that. Default: \code{5}.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{no_data}{Leave the node-level data out of the saved fit. \code{TRUE} or \code{FALSE}.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws the last fit's coefficients, with 95\% intervals.}
