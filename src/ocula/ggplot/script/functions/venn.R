# Points round the outline of each of two to four sets, and the place for its name.
venn_outlines <- function(sets) {
  shapes <- list(
    tibble(x0 = c(-0.6, 0.6), y0 = 0, a = 1, b = 1, tilt = 0, name_x = c(-0.7, 0.7), name_y = 1.15),
    tibble(
      x0 = c(-0.55, 0.55, 0), y0 = c(0.32, 0.32, -0.63), a = 1, b = 1, tilt = 0,
      name_x = c(-0.75, 0.75, 0), name_y = c(1.48, 1.48, -1.8)
    ),
    tibble(
      x0 = c(-0.7, 0, 0, 0.7), y0 = c(-0.5, -0.1, -0.1, -0.5), a = 0.75, b = 1.5,
      tilt = c(1, 1, -1, -1) * pi / 4,
      name_x = c(-1.65, -0.7, 0.7, 1.65), name_y = c(0.9, 1.25, 1.25, 0.9)
    )
  )
  shapes[[length(sets) - 1]] |>
    mutate(set = factor(sets, sets)) |>
    cross_join(tibble(turn = seq(0, 2 * pi, length.out = 181))) |>
    mutate(
      x = x0 + a * cos(turn) * cos(tilt) - b * sin(turn) * sin(tilt),
      y = y0 + a * cos(turn) * sin(tilt) + b * sin(turn) * cos(tilt)
    )
}

# How many items are in just these sets and no other. A count stands at the
# point of its region that is farthest from every outline.
venn_regions <- function(members) {
  bits <- 2^(seq_along(members) - 1)
  items <- unique(unlist(members))
  code <- Reduce(`+`, Map(\(set, bit) bit * (items %in% set), members, bits))
  points <- expand.grid(x = seq(-2, 2, 0.025), y = seq(-2, 2, 0.025))
  shapes <- distinct(venn_outlines(names(members)), set, x0, y0, a, b, tilt)
  reach <- sapply(split(shapes, shapes$set), \(shape) with(shape, {
    along <- (points$x - x0) * cos(tilt) + (points$y - y0) * sin(tilt)
    across <- (points$y - y0) * cos(tilt) - (points$x - x0) * sin(tilt)
    radius <- sqrt((along / a)^2 + (across / b)^2)
    (radius - 1) * radius / sqrt((along / a^2)^2 + (across / b^2)^2 + 1e-12)
  }))
  points |>
    mutate(region = c((reach < 0) %*% bits), room = do.call(pmin, as.data.frame(abs(reach)))) |>
    filter(region > 0) |>
    filter(room >= 0.95 * max(room), .by = region) |>
    summarise(x = mean(x), y = mean(y), .by = region) |>
    arrange(region) |>
    transmute(
      sets = sapply(region, \(r) paste(names(members)[bitwAnd(r, bits) > 0], collapse = " & ")),
      count = tabulate(code, sum(bits))[region], x, y
    )
}
