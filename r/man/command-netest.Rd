% `make reference` writes this file from the commands' own tables.
\name{command-netest}
\alias{netest}
\title{Fit a dynamic network to target statistics and tie durations}
\description{Finds the formation coefficients at which a network whose ties last the given durations has the targets as its long-run means, and confirms that on a fresh simulation. DATA is a population, with \code{target_stats}; or an egocentric sample, with \code{population}; or a network, whose own statistics are the default targets. The targets are checked first. One that cannot be reached is exit 3.

The result has the tables coefficients, dissolution and statistics. Save it with \code{out} for netdx and netsim.}
\usage{
netest(
  ..., data = NULL, target_stats = NULL, constraints = NULL, offset_coef = NULL,
  dissolution = NULL, duration = NULL, departure_rate = NULL, method = NULL,
  population = NULL, group_sizes = NULL, rule = NULL, weight = NULL, sides = NULL,
  tie_age = NULL, start = NULL, time_limit = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, seed = NULL, threads = NULL, checkpoint = NULL,
  checkpoint_every = NULL, out = NULL, no_data = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA FORMULA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{target_stats}{The means that the statistics should have: numbers in formula order, or NAME=NUMBER in any order. An offset takes none.}
\item{constraints}{Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))". A formula, or its text.}
\item{offset_coef}{The cross-sectional coefficients of the offset() statistics, in order. -Inf forbids what one counts.}
\item{dissolution}{What the durations differ by: edges, or edges plus one nodematch or nodemix term. A formula, or its text. Default: \code{edges}.}
\item{duration}{The mean duration of a tie in time steps, for each dissolution statistic: first for the ties that no later one counts. For an egocentric sample the default is the mean age of its ties.}
\item{departure_rate}{Each person's chance of leaving in a step, for which the adjusted dissolution makes up. Default: \code{0}.}
\item{method}{Make the dynamic network hit the targets, or give EpiModel's coefficients, which miss them at short durations. One of \code{"dynamic"}, \code{"approximation"}. Default: \code{dynamic}.}
\item{population}{The number of people that an egocentric sample stands for.}
\item{group_sizes}{Reweight the egos to the population's known group sizes, as in sex:F=1200,sex:M=800.}
\item{rule}{Which side's reports of the ties between two sides to believe. One of \code{"mean"}, \code{"first"}, \code{"second"}. Default: \code{mean}.}
\item{weight}{In place of a rule: the weight of the first side's reports, from 0 to 1.}
\item{sides}{The attribute whose two values, in sorted order, are the sides. The default is group.}
\item{tie_age}{The alters' column of tie ages, in time steps. The default is tie_age.}
\item{start}{Start from the coefficients of a saved fit of netest, matched by name. A fit, or the path of one.}
\item{time_limit}{Stop after this long. A fit that has not converged by then is exit 3.}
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
\item{out}{Save the result.}
\item{no_data}{Leave the node-level data out of the saved fit. \code{TRUE} or \code{FALSE}.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables.}
