# Times jobs of paths.py through the installed package. It takes what paths_python.py does.
arguments <- commandArgs(trailingOnly = TRUE)
calls <- strsplit(arguments[-(1:2)], "\t")
seconds <- function() sum(proc.time()[c("user.self", "sys.self")])
invisible(tiewise::run_command("stats", "flomarriage", "edges"))

held <- list()
for (call in calls) {
  words <- call[-(1:2)]
  is_option <- startsWith(words, "--")
  for (word in setdiff(words[!is_option], names(held))) {
    open <- if (endsWith(word, ".json")) tiewise::load_result else identity
    held[[word]] <- if (word == arguments[2]) tiewise::network_data(word) else open(word)
  }
  options <- lapply(words[is_option], function(word) if (grepl("=", word)) sub("^[^=]*=", "", word) else TRUE)
  names(options) <- chartr("-", "_", sub("^--([^=]*).*", "\\1", words[is_option]))
  # R writes a data frame itself.
  if (is.null(options$csv)) {
    given <- c(call[2], unname(held[words[!is_option]]), options, threads = 1)
    invisible(gc())
    start <- seconds()
    do.call(tiewise::run_command, given)
    cat(call[1], seconds() - start, "\n")
  }
}
