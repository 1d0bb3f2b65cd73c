% `make reference` writes this file from the commands' own tables.
\name{command-describe}
\alias{describe}
\title{Count the nodes and ties of a data set}
\description{Shows what tiewise read. The table waves has each wave's ties, density among the observed pairs, mean degree, missing dyads and isolates; changes has what formed and dissolved between waves, among the pairs observed at both; attributes summarises the node table; and mixing counts ties by the levels of \code{by}.

A panel also has behaviors, behavior_changes, and variables, with the ranges, means and mean similarities that an actor-oriented model uses. An egocentric sample has degrees, and a dynamic network spells. With groups, each table has a column group.}
\usage{
describe(
  ..., data = NULL, by = NULL, nodes = NULL, directed = NULL, undirected = NULL,
  network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL, blank_level = NULL,
  threads = NULL, plot = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{by}{Count ties by the levels of this attribute at their two ends.}
\item{nodes}{The node table of a network file: ids, then attributes. A path, or a data frame.}
\item{directed}{Read a network file as directed. \code{TRUE} or \code{FALSE}.}
\item{undirected}{Read a network file as undirected. \code{TRUE} or \code{FALSE}.}
\item{network}{The network to use where the data hold several. By default, the first.}
\item{wave}{The wave to use where the data hold several, from 1.}
\item{encoding}{The encoding of text files, such as windows-1252, unless a manifest gives one. By default, UTF-8.}
\item{drop_blank}{Leave out the nodes that have a blank in any of these attributes.}
\item{blank_level}{Treat blank as a level of its own in these attributes.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{plot}{Draw the figure: .svg, .png or .pdf.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables. \code{plot()} draws the network, coloured by \code{by}.}
