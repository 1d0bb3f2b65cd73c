% `make reference` writes this file from the commands' own tables.
\name{command-table}
\alias{table}
\title{Set fits side by side in a table for a paper}
\description{Estimates with standard errors and stars, then AIC, BIC and log-likelihood, or the overall convergence ratio. A saved result of meta gives its means. Text, LaTeX and HTML are laid out as by R's texreg. The Word form is an RTF file, from which the table pastes as a table. \code{out} saves the table itself. It holds no node-level data.

The result has the value text, and the tables fits and coefficients at full precision.}
\usage{
table(
  ..., format = NULL, names = NULL, rename = NULL, omit = NULL, digits = NULL,
  stars = NULL, no_rates = NULL, node_terms = NULL, threads = NULL, plot = NULL,
  out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{format}{By default, what the ending of \code{out} says (.tex, .html, .md, .rtf), or else text. word is RTF. One of \code{"text"}, \code{"latex"}, \code{"html"}, \code{"markdown"}, \code{"word"}.}
\item{names}{A heading for each fit. By default, Model 1, Model 2 and so on.}
\item{rename}{New names for coefficients. Those of different fits that get one name share a row. In R, give one named vector or list.}
\item{omit}{Coefficients to leave out.}
\item{digits}{Decimals in every number. Default: \code{2}.}
\item{stars}{Up to four p-values below which a coefficient is marked, or none. Default: \code{0.001,0.01,0.05}.}
\item{no_rates}{Leave out the basic rates of actor-oriented fits. \code{TRUE} or \code{FALSE}.}
\item{node_terms}{Also show the coefficients of single nodes, which are node-level data. \code{TRUE} or \code{FALSE}.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws the coefficients with 95\% confidence intervals.}
