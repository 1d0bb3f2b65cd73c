% `make reference` writes this file from the commands' own tables.
\name{command-interpret}
\alias{interpret}
\title{Give a fit's intervals, odds ratios, marginal effects, and selection and influence tables}
\description{The tables intervals and odds_ratios hold Wald intervals. In marginal_effects, an effect is the coefficient times the mean of p(1 - p) over all dyads, where p is a tie's probability given the rest of the observed network. Its standard error is by the delta method, and allows for p moving with the coefficients.

An actor-oriented fit has no marginal effects, but the tables selection, influence, endowment, and importance with certainty, if they are asked for.}
\usage{
interpret(
  ..., level = NULL, selection = NULL, influence = NULL, endowment = NULL,
  importance = NULL, network = NULL, values = NULL, raw = NULL, mean_similarity = NULL,
  alters = NULL, period = NULL, threads = NULL, plot = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{level}{The intervals' confidence level, between 0 and 1. Default: \code{0.95}.}
\item{selection}{Tabulate how attractive a tie is, by ego's and alter's score on a covariate or behaviour.}
\item{influence}{Tabulate how attractive each score is to ego, by the score of ego's alters.}
\item{endowment}{Tabulate what making and breaking a tie is worth, reciprocated or not. \code{TRUE} or \code{FALSE}.}
\item{importance}{Tabulate each effect's relative importance for the actors' choices, in each period. \code{TRUE} or \code{FALSE}.}
\item{network}{The network that the selection, influence and endowment tables are about, if the fit has several.}
\item{values}{The scores to tabulate. By default the whole numbers in the variable's range.}
\item{raw}{Do not centre the scores, as older papers did not. This shifts the table. \code{TRUE} or \code{FALSE}.}
\item{mean_similarity}{Centre similarity on this, not on the data's mean.}
\item{alters}{How many alters ego has in the influence table. It matters for totals, such as totSim. Default: \code{1}.}
\item{period}{Use that period's dummies and its group's centring, not the mean over the periods.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws the selection, influence, importance or endowment table if one is asked for, or else the coefficients.}
