% `make reference` writes this file from the commands' own tables.
\name{command-targets}
\alias{targets}
\title{Estimate a population's network statistics from an egocentric sample}
\description{The table statistics has each weighted estimate and its standard error, and covariance has their covariance. If the alters have tie ages, durations has the mean duration. If the sample has two sides, sides has the ties between them as each reports them, with a warning if they differ by more than sampling error.}
\usage{
targets(
  ..., data = NULL, population = NULL, group_sizes = NULL, rule = NULL, weight = NULL,
  sides = NULL, tie_age = NULL, dissolution = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, threads = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{population}{The number of people that an egocentric sample stands for.}
\item{group_sizes}{Reweight the egos to the population's known group sizes, as in sex:F=1200,sex:M=800.}
\item{rule}{Which side's reports of the ties between two sides to believe. One of \code{"mean"}, \code{"first"}, \code{"second"}. Default: \code{mean}.}
\item{weight}{In place of a rule: the weight of the first side's reports, from 0 to 1.}
\item{sides}{The attribute whose two values, in sorted order, are the sides. The default is group.}
\item{tie_age}{The alters' column of tie ages, in time steps. The default is tie_age.}
\item{dissolution}{A duration for each kind of tie, as netest takes them: "edges + nodematch('community')". A formula, or its text.}
\item{nodes}{The node table of a network file: ids, then attributes. A path, or a data frame.}
\item{directed}{Read a network file as directed. \code{TRUE} or \code{FALSE}.}
\item{undirected}{Read a network file as undirected. \code{TRUE} or \code{FALSE}.}
\item{network}{The network to use where the data hold several. By default, the first.}
\item{wave}{The wave to use where the data hold several, from 1.}
\item{encoding}{The encoding of text files, such as windows-1252, unless a manifest gives one. By default, UTF-8.}
\item{drop_blank}{Leave out the nodes that have a blank in any of these attributes.}
\item{blank_level}{Treat blank as a level of its own in these attributes.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables.}
