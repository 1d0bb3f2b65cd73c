% `make reference` writes this file from the commands' own tables.
\name{command-gof}
\alias{gof}
\title{Compare the data with simulations from fits}
\description{The table gof has, for each bin of each statistic, the observed count, the spread of the simulated ones and a Monte Carlo p-value. The table tests has a Mahalanobis test of each statistic as a whole. In both, fitted marks what the model was estimated to reproduce, which says nothing about fit. Several fits of one network are shown side by side. A fit that has not converged is refused.}
\usage{
gof(
  ..., statistics = NULL, terms = NULL, by_period = NULL, blank_missing = NULL,
  nsim = NULL, seed = NULL, threads = NULL, plot = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{statistics}{Any of degree, idegree, odegree, b1degree, b2degree, espartners, dspartners, distance, triadcensus, components (which brings ncomponents, their number), mixedtriadcensus and behavior. Without this or \code{terms}: the degrees, espartners (dspartners for two modes) and distance; for an actor-oriented fit, also triadcensus, mixedtriadcensus and behavior.}
\item{terms}{Terms or effects to compare, in the model or not. Each is a statistic of its own. A formula, or its text.}
\item{by_period}{Judge each period of an actor-oriented fit apart, not their sum. \code{TRUE} or \code{FALSE}.}
\item{blank_missing}{Empty an ERGM's missing dyads in every simulated network, where by default they are imputed in the observed one. \code{TRUE} or \code{FALSE}.}
\item{nsim}{Simulations from each fit. By default 100, or 1000 for an actor-oriented one.}
\item{seed}{Fixes the result, on any number of threads. Without it a seed is drawn and recorded.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws box plots of the simulated counts, with the observed ones as a line.}
