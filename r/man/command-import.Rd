% `make reference` writes this file from the commands' own tables.
\name{command-import}
\alias{import}
\title{Look at some files, say what they hold, and write a manifest to edit}
\description{The manifest is data.yaml, unless \code{out} names another. It is loaded once, to check it. What the files cannot tell, such as the meaning of a code, is refused with the cause, and the manifest has the likely answers as comments. The table `files` gives each file's role.}
\usage{
import(
  ..., role = NULL, directed = NULL, undirected = NULL, missing = NULL, ignore = NULL,
  tie_if = NULL, encoding = NULL, threads = NULL, out = NULL, progress = NULL
)
}
\arguments{
\item{\dots}{The arguments, in order: \code{FILE...}. See \link{tiewise-package} for the objects that may stand for arguments and options.}
\item{role}{What a file is, where its contents do not tell: edges, matrix, spells, nominations, nodes, second_mode, attributes, dyadic, presence, egos or alters. Repeat it for each. In R, give one named vector or list.}
\item{directed}{The networks are directed. \code{TRUE} or \code{FALSE}.}
\item{undirected}{The networks are undirected. \code{TRUE} or \code{FALSE}.}
\item{missing}{Codes among the ties or nominations that mean a missing answer.}
\item{ignore}{Codes for someone outside the node table, whose ties are dropped.}
\item{tie_if}{Which ratings or weights are ties, as in "value >= 2".}
\item{encoding}{The encoding of the text files, such as windows-1252. By default, UTF-8.}
\item{threads}{The most threads to use. By default, one for each core.}
\item{out}{Save the result.}
\item{progress}{\code{TRUE}, \code{FALSE}, or a function of the stage, the share done and the seconds left. By default, shown in interactive use.}
}
\value{A \link[=tiewise-result]{result}, with the command's values and tables.}
