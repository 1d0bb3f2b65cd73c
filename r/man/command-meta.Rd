% `make reference` writes this file from the commands' own tables.
\name{command-meta}
\alias{meta}
\title{Combine the fits of one model to many groups}
\description{Takes the fits that \code{each} saved, one saved fit for each group, or a table with the columns group, term, estimate and std_error.

The table meta has each coefficient's mean and its standard deviation between groups, by Snijders and Baerveldt's method and by maximum likelihood; Cochran's Q; and Fisher's combinations of the one-sided tests. left_out says which estimates were not used, and why.}
\usage{
meta(
  ..., terms = NULL, max_std_error = NULL, encoding = NULL, threads = NULL, plot = NULL,
  out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT...|TABLE}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{terms}{The coefficients to combine and draw, by name. By default, all.}
\item{max_std_error}{Leave out an estimate whose standard error is this or more. Default: \code{10}.}
\item{encoding}{The encoding of TABLE, such as windows-1252. By default, UTF-8.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws a forest plot for each coefficient.}
