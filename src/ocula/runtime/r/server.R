# A warm R. It loads the packages and draws once, and then runs each script in a fork of itself,
# so that nothing a script does is seen by the next.
#
# A request is a line of JSON on standard input: {"script": path, "mark": text}. The answer is
# whatever the script prints, the mark, a line of JSON {"ok", "error", "healthy"}, the mark again.
# All is local: a script finds the empty workspace and the search path of a new Rscript.
local({
  # Packages, S4 and S7 methods, fonts and devices all load on first use.
  rehearse <- function() {
    on.exit(rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv()))
    attached <- search()
    source(commandArgs(TRUE)[1], local = new.env())
    for (name in setdiff(search(), attached)) detach(name, character.only = TRUE)
  }

  run <- function(script) {
    setwd(dirname(script))
    options(warn = 1)
    on.exit(grDevices::graphics.off())
    tryCatch(
      {
        source(basename(script), print.eval = TRUE, encoding = "UTF-8", keep.source = FALSE)
        list(ok = TRUE, error = "", healthy = TRUE)
      },
      error = function(problem) list(ok = FALSE, error = conditionMessage(problem), healthy = TRUE)
    )
  }

  serve <- function(request) {
    fork <- parallel::mcparallel(run(request$script), mc.set.seed = FALSE)
    answer <- suppressWarnings(parallel::mccollect(fork))[[1]]
    if (!is.list(answer)) {
      answer <- list(ok = FALSE, error = "R crashed or quit before the script's end.", healthy = FALSE)
    }
    cat(request$mark, jsonlite::toJSON(answer, auto_unbox = TRUE), request$mark, sep = "")
    flush(stdout())
  }

  suppressMessages(rehearse())
  invisible(gc())
  requests <- file("stdin", open = "r")
  while (length(line <- readLines(requests, n = 1, encoding = "UTF-8"))) {
    request <- jsonlite::parse_json(line)
    cat(request$mark)
    flush(stdout())
    serve(request)
  }
})
