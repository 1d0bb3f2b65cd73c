% `make reference` writes this file from the commands' own tables.
\name{command-data}
\alias{data}
\title{Give a data set as tables, or write it out as CSV or graph files}
\description{The result holds all the node-level data as tiewise read it, in the tables that a saved fit has.}
\usage{
data(
  ..., data = NULL, folder = NULL, format = NULL, export = NULL, nodes = NULL,
  directed = NULL, undirected = NULL, network = NULL, wave = NULL, encoding = NULL,
  drop_blank = NULL, blank_level = NULL, threads = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{DATA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{folder}{Write the data set to a new folder, as plain CSV files with a manifest. \code{TRUE} keeps the data set in the result instead.}
\item{format}{With \code{folder}: the format of the file of each network and wave. One of \code{"csv"}, \code{"graphml"}, \code{"gml"}, \code{"pajek"}, \code{"dl"}. Default: \code{csv}.}
\item{export}{Write one network at one wave to a file whose name ends in .graphml, .gml, .net or .dl.}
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
