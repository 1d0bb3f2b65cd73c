% `make reference` writes this file from the commands' own tables.
\name{command-predict}
\alias{predict}
\title{Give tie probabilities, or the exact distribution of a tiny network's statistics}
\description{The table ties has the probability of every dyad, missing ones included, for up to 10,000,000 dyads; \code{csv} ties prints it. With \code{by} (the table by) or \code{top}, the network may be of any size.

\code{distribution} goes through every network on the nodes, and gives the tables summary and distribution. It also takes DATA FORMULA with \code{coef} in place of a fit.}
\usage{
predict(
  ..., data = NULL, type = NULL, by = NULL, top = NULL, changes = NULL, nsim = NULL,
  distribution = NULL, coef = NULL, constraints = NULL, nodes = NULL, directed = NULL,
  undirected = NULL, network = NULL, wave = NULL, encoding = NULL, drop_blank = NULL,
  blank_level = NULL, seed = NULL, threads = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FIT | DATA FORMULA}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{data}{DATA, if it is neither the first argument nor before the \code{~}.}
\item{type}{A tie's probability given the rest of the observed network, or over all networks of the model. One of \code{"conditional"}, \code{"unconditional"}. Default: \code{conditional}.}
\item{by}{Give the mean for each pair of the attribute's values, not every dyad.}
\item{top}{Give only the K likeliest ties among those that are absent or missing.}
\item{changes}{Add each dyad's change statistics in the observed network. \code{TRUE} or \code{FALSE}.}
\item{nsim}{Networks to simulate for \code{type} unconditional, or imputations of missing ties: by default 1000, and none for a dyad-independent model.}
\item{distribution}{Give the exact distribution of the statistics, for at most 28 dyads (8 nodes, or 5 if directed). \code{TRUE} or \code{FALSE}.}
\item{coef}{The coefficients for \code{distribution}, offsets included. By default the fit's.}
\item{constraints}{Limits on the networks, such as "bd(maxout=3) + blocks('sex', levels2=c(1,3))". A formula, or its text.}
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
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables.}
