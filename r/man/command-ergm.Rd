% `make reference` writes this file from the commands' own tables.
\name{command-ergm}
\alias{ergm}
\title{Fit an exponential random graph model}
\description{Dyad-independent models are fitted exactly, others by Monte Carlo maximum likelihood, which runs until it has converged and needs no tuning. A model that is degenerate or has no finite estimate is exit 3.

On groups it fits one model to them all, with the statistics summed. On an egocentric sample it fits the sample's targets, with design-based standard errors.

The result has the table coefficients, and the values converged, loglik, loglik_mc_error, aic, bic and dyads. Save it with \code{out} for the commands that check, interpret and report a fit.}
\usage{
ergm(
  ..., data = NULL, method = NULL, constraints = NULL, offset_coef = NULL,
  no_loglik = NULL, start = NULL, time_limit = NULL, mc_error = NULL,
  max_t_ratio = NULL, loglik_error = NULL, target_stats = NULL, population = NULL,
  group_sizes = NULL, rule = NULL, weight = NULL, sides = NULL, nodes = NULL,
  directed = NULL, undirected = NULL, network = NULL, wave = NULL, encoding = NULL,
  drop_blank = NULL, blank_level = NULL, each = NULL, seed = NULL, threads = NULL,
  checkpoint = NULL, checkpoint_every = NULL, plot = NULL, out = NULL, no_data = NULL,
  progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{method}{Maximum likelihood; or maximum pseudo-likelihood or contrastive divergence, which only approximate it and have unreliable standard errors. One of \code{"mle"}, \code{"mple"}, \code{"cd"}. Default: \code{mle}.}
\item{constraints}{Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))". A formula, or its text.}
\item{offset_coef}{The coefficients of the offset() statistics, in order. -Inf forbids what one counts.}
\item{no_loglik}{Skip the log-likelihood, AIC and BIC. \code{TRUE} or \code{FALSE}.}
\item{start}{Start from a saved fit's coefficients, matched by name. New terms start at 0. A fit, or the path of one.}
\item{time_limit}{Stop after this long. A fit that has not converged by then is exit 3.}
\item{mc_error}{The largest Monte Carlo error of a coefficient, in standard errors. Default: \code{0.03}.}
\item{max_t_ratio}{Converged means every t-ratio under this, on 4/T^2 fresh effective draws. Default: \code{0.1}.}
\item{loglik_error}{The largest Monte Carlo error of the log-likelihood. By default 0.05, or a fiftieth of the root of the gain over the dyad-independent terms if that is more.}
\item{target_stats}{The means that the statistics should have: numbers in formula order, or NAME=NUMBER in any order. An offset takes none.}
\item{population}{The number of people that an egocentric sample stands for.}
\item{group_sizes}{Reweight the egos to the population's known group sizes, as in sex:F=1200,sex:M=800.}
\item{rule}{Which side's reports of the ties between two sides to believe. One of \code{"mean"}, \code{"first"}, \code{"second"}. Default: \code{mean}.}
\item{weight}{In place of a rule: the weight of the first side's reports, from 0 to 1.}
\item{sides}{The attribute whose two values, in sorted order, are the sides. The default is group.}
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
