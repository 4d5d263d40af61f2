# What Ocula runs after a figure's script: it draws the plot and measures it, or saves its tables.

# Draws to a PNG, and returns where everything fell, in millimetres from the bottom left.
draw_and_measure <- function(plot, file, pixels, dpi, background) {
  texts <- areas <- list()
  place <- function() as.character(grid::current.vpPath())
  on_page <- function(x, y) lapply(grid::deviceLoc(x, y, valueOnly = TRUE), `*`, 25.4)
  once_drawn <- function(class, note) registerS3method("postDrawDetails", class, note, asNamespace("grid"))

  # Only while it is being drawn does text have a place: ggrepel moves it until then.
  once_drawn("text", function(x) {
    if (length(x$label)) {
      at <- on_page(x$x, x$y)
      lines <- grid::stringHeight(x$label)
      style <- grid::get.gpar()
      texts[[length(texts) + 1]] <<- list(
        place = place(), label = as.character(x$label), x = at$x, y = at$y,
        width = grid::convertWidth(grid::stringWidth(x$label), "mm", TRUE),
        height = grid::convertHeight(lines, "mm", TRUE),
        hjust = grid::resolveHJust(x$just, x$hjust), vjust = grid::resolveVJust(x$just, x$vjust),
        angle = x$rot, size = style$fontsize * style$cex, thinned = x$check.overlap,
        cell = unlist(on_page(grid::unit(0:1, "npc"), grid::unit(0:1, "npc")), use.names = FALSE)
      )
    }
  })
  once_drawn("gTree", function(x) {
    if (grepl("^(panel-|guide-box)", x$name)) {
      cell <- on_page(grid::unit(0:1, "npc"), grid::unit(0:1, "npc"))
      areas[[length(areas) + 1]] <<- list(
        name = x$name, place = place(), cell = unlist(cell, use.names = FALSE)
      )
    }
  })

  ragg::agg_png(file, pixels[1], pixels[2], res = dpi, background = background)
  on.exit(grDevices::dev.off())
  if (inherits(plot, "patchwork")) {
    built <- lapply(seq_along(plot), \(i) ggplot_build(plot[[i]]))
    grid::grid.draw(patchwork::patchworkGrob(plot))
  } else {
    built <- list(ggplot_build(plot))
    grid::grid.draw(ggplot_gtable(built[[1]]))
  }
  list(texts = texts, areas = areas, plots = lapply(built, contents))
}

# For each facet, its name; for each layer, how many marks it has in each facet.
contents <- function(built) {
  layout <- built$layout$layout
  by <- setdiff(names(layout), c("PANEL", "ROW", "COL", "SCALE_X", "SCALE_Y", "COORD", "AXIS_X", "AXIS_Y"))
  list(
    facets = if (length(by)) do.call(paste, c(unname(layout[by]), sep = ", ")) else "",
    marks = lapply(built$data, \(layer) tabulate(as.integer(layer$PANEL), nrow(layout))),
    rows = nrow(built$plot$data)
  )
}

# The characters that no font on this machine can draw.
missing_glyphs <- function(labels, family) {
  characters <- unique(unlist(strsplit(as.character(labels), "")))
  characters <- characters[vapply(characters, utf8ToInt, 1L) > 255]
  drawable <- vapply(characters, \(character) {
    font <- systemfonts::font_fallback(character, family)
    systemfonts::glyph_info(character, path = font$path, index = font$index)$index > 0
  }, TRUE)
  characters[!drawable]
}

inspect <- function(script, tests, family, ...) {
  warnings <- character()
  found <- withCallingHandlers(
    {
      source(script, encoding = "UTF-8")
      draw_and_measure(p, "picture.png", ...)
    },
    warning = function(warning) {
      warnings <<- c(warnings, conditionMessage(warning))
      invokeRestart("muffleWarning")
    },
    message = function(message) invokeRestart("muffleMessage")
  )
  packages <- c("ggplot2", "dplyr")
  found <- c(found, list(
    warnings = unique(warnings),
    tests = lapply(mget(tests, globalenv()), as.list) |> unname(),
    font = systemfonts::font_info(family)$family,
    missing = missing_glyphs(unlist(lapply(found$texts, `[[`, "label")), family),
    packages = c("R", packages),
    versions = c(format(getRversion()), vapply(packages, getNamespaceVersion, ""))
  ))
  jsonlite::write_json(found, "measured.json", digits = NA, na = "null")
}

save_table <- function(table, file, formula) {
  guard <- function(cells) ifelse(grepl(formula, cells, perl = TRUE), paste0("'", cells), cells)
  is_text <- vapply(table, \(cells) is.character(cells) || is.factor(cells), TRUE)
  table[is_text] <- lapply(table[is_text], \(cells) guard(as.character(cells)))
  readr::write_csv(setNames(table, guard(names(table))), file, na = "", num_threads = 1, progress = FALSE)
}
