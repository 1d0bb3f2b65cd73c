% `make reference` writes this file from the commands' own tables.
\name{command-check}
\alias{check}
\title{Say, without fitting, whether a model's targets can be met and its terms told apart}
\description{The targets are \code{target_stats}, or else those of the egocentric sample or network. The table terms has each one's range given those before it, and its status: free, implied, infeasible or unchecked. The table freedom counts the degrees of freedom that remain in mixing and, under a cap, in degrees. An impossible target is a finding, not an error: the value feasible is false, and the exit status 0.

For actor-oriented formulas it gives what stats does, and says without fitting whether an effect is not identified or the waves are too far apart.}
\usage{
check(
  ..., data = NULL, target_stats = NULL, constraints = NULL, offset_coef = NULL,
  population = NULL, group_sizes = NULL, rule = NULL, weight = NULL, sides = NULL,
  uncentered = NULL, both_ways = NULL, max_degree = NULL, model_type = NULL,
  free_overlap = NULL, nodes = NULL, directed = NULL, undirected = NULL, network = NULL,
  wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL, threads = NULL,
  out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{target_stats}{The means that the statistics should have: numbers in formula order, or NAME=NUMBER in any order. An offset takes none.}
\item{constraints}{Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))". A formula, or its text.}
\item{offset_coef}{The coefficients of the offset() statistics, in order. Only -Inf and Inf limit the targets.}
\item{population}{The number of people that an egocentric sample stands for.}
\item{group_sizes}{Reweight the egos to the population's known group sizes, as in sex:F=1200,sex:M=800.}
\item{rule}{Which side's reports of the ties between two sides to believe. One of \code{"mean"}, \code{"first"}, \code{"second"}. Default: \code{mean}.}
\item{weight}{In place of a rule: the weight of the first side's reports, from 0 to 1.}
\item{sides}{The attribute whose two values, in sorted order, are the sides. The default is group.}
\item{uncentered}{SAOM: the covariates to use as they are, not less their mean.}
\item{both_ways}{SAOM: allow changes up and down even in a period whose observed changes all go one way. \code{TRUE} or \code{FALSE}.}
\item{max_degree}{SAOM: nobody may name more than this many others.}
\item{model_type}{SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; 4 to 6: of a pair that meets, one, both, or the two jointly.}
\item{free_overlap}{SAOM: do not keep dependent networks nested or disjoint because they are so at every wave. \code{TRUE} or \code{FALSE}.}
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
