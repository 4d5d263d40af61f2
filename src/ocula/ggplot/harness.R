# What Ocula runs after a figure's script: it draws the plot and measures it, or saves its tables.

# Draws a PNG, and returns where everything fell, in millimetres from the bottom left.
draw_and_measure <- function(plot, file, pixels, dpi, background) {
  texts <- areas <- list()
  on_page <- function(x, y) lapply(grid::deviceLoc(x, y, valueOnly = TRUE), `*`, 25.4)
  here <- function(grob) {
    corners <- on_page(grid::unit(0:1, "npc"), grid::unit(0:1, "npc"))
    list(name = grob$name, path = paste("", as.character(grid::current.vpPath())), cell = c(corners$x, corners$y))
  }
  # Only once it is drawn does text have a place. grid also calls this method to size a grob.
  once_drawn <- function(class, note) {
    method <- function(x) {
      caller <- sys.call(sys.parent(2))[[1]]
      if (is.name(caller) && as.character(caller) %in% c("drawGrob", "drawGTree")) note(x)
    }
    registerS3method("postDrawDetails", class, method, asNamespace("grid"))
  }
  once_drawn("text", function(text) {
    if (!length(text$label)) return()
    style <- grid::get.gpar()
    texts[[length(texts) + 1]] <<- c(here(text), on_page(text$x, text$y), list(
      label = as.character(text$label),
      width = grid::convertWidth(grid::stringWidth(text$label), "mm", TRUE),
      height = grid::convertHeight(grid::stringHeight(text$label), "mm", TRUE),
      hjust = grid::resolveHJust(text$just, text$hjust),
      vjust = grid::resolveVJust(text$just, text$vjust),
      angle = text$rot,
      size = style$fontsize * style$cex
    ))
  })
  once_drawn("gTree", function(tree) {
    if (grepl("^panel-\\d+\\.gTree|^guide-box$|^background-", tree$name)) {
      areas[[length(areas) + 1]] <<- here(tree)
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

# The facets' names, and for each layer its marks in each facet and any labels that it repels.
contents <- function(built) {
  facets <- built$layout$layout
  by <- built$layout$facet$vars()
  repels <- vapply(built$plot$layers, \(layer) grepl("Repel", class(layer$geom)[1]), TRUE)
  list(
    facets = if (length(by)) do.call(paste, c(unname(facets[by]), sep = ", ")) else "",
    marks = lapply(built$data, \(layer) tabulate(as.integer(layer$PANEL), nrow(facets))),
    labels = as.character(unlist(lapply(built$data[repels], \(layer) as.character(layer$label)))),
    flipped = inherits(built$plot$coordinates, "CoordFlip"),
    ranges = Filter(length, list(
      x = reach(built$layout$panel_scales_x),
      y = reach(built$layout$panel_scales_y),
      color = reach(list(built$plot$scales$get_scales("colour"))),
      fill = reach(list(built$plot$scales$get_scales("fill")))
    )),
    layers = unname(lapply(built$plot$layers, grammar))
  )
}

# The least and the largest number on a continuous scale, in any facet.
reach <- function(scales) {
  ends <- unlist(lapply(scales, \(scale) {
    if (inherits(scale, "ScaleContinuous") && is.numeric(scale$range$range)) {
      as.numeric(scale$get_transformation()$inverse(scale$range$range))
    }
  }))
  if (length(ends) && all(is.finite(ends))) range(ends)
}

grammar <- function(layer) {
  mapping <- as.list(layer$computed_mapping)
  list(
    geom = tolower(sub("^Geom", "", class(layer$geom)[1])),
    mapping = lapply(mapping, rlang::as_label),
    columns = lapply(mapping, \(one) c(all.vars(one), rlang::as_label(one)))
  )
}

# The characters that no font on this machine can draw.
missing_glyphs <- function(labels, family) {
  characters <- unique(unlist(strsplit(as.character(labels[!is.na(labels)]), "")))
  Filter(x = characters, \(character) {
    if (utf8ToInt(character) < 256) return(FALSE)
    font <- systemfonts::font_fallback(character, family)
    systemfonts::glyph_info(character, path = font$path, index = font$index)$index == 0
  })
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
    tests = unname(mget(tests, globalenv())),
    font = systemfonts::font_info(family)$family,
    missing = as.character(missing_glyphs(unlist(lapply(found$texts, `[[`, "label")), family)),
    packages = c("R", packages),
    versions = c(format(getRversion()), vapply(packages, getNamespaceVersion, ""))
  ))
  jsonlite::write_json(found, "measured.json", digits = NA, na = "null")
}

save_table <- function(table, file, formula) {
  guard <- function(cells) ifelse(grepl(formula, cells, perl = TRUE), paste0("'", cells), cells)
  is_text <- vapply(table, \(cells) is.character(cells) || is.factor(cells), TRUE)
  table[is_text] <- lapply(table[is_text], \(cells) guard(as.character(cells)))
  names(table) <- guard(names(table))
  readr::write_csv(table, file, na = "", num_threads = 1, progress = FALSE)
}
