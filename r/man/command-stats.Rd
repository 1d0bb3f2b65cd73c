% `make reference` writes this file from the commands' own tables.
\name{command-stats}
\alias{stats}
\title{Count a formula's statistics on a network}
\description{Gives the observed value of each statistic in one or more ERGM formulas, as summary() does in R. The table `statistics` has the columns term, value and meaning. A missing tie counts as absent. They are summed over groups, and with an operator such as Form() over the transitions between waves.

Formulas that start with a variable of two or more waves are actor-oriented, unless \code{wave} is given. Their statistics are the targets of the method of moments, summed over periods, and the table `rates` has each period's distance.}
\usage{
stats(
  ..., data = NULL, uncentered = NULL, both_ways = NULL, max_degree = NULL,
  model_type = NULL, free_overlap = NULL, impute = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, threads = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{uncentered}{SAOM: the covariates to use as they are, not less their mean.}
\item{both_ways}{SAOM: allow changes up and down even in a period whose observed changes all go one way. \code{TRUE} or \code{FALSE}.}
\item{max_degree}{SAOM: nobody may name more than this many others.}
\item{model_type}{SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4 to 6: of a pair that meets, one, both, or the two jointly.}
\item{free_overlap}{SAOM: do not keep dependent networks nested or disjoint because they are so at every wave. \code{TRUE} or \code{FALSE}.}
\item{impute}{Temporal ERGM: fill in the missing ties of waves that a transition starts from. Any of previous, next, 0 and 1, tried in turn.}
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
