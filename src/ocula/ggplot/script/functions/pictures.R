# A picture that keeps its proportions, with its text set over it so that it stays text.
picture_plot <- function(file, lettering, family = "") {
  pixels <- png::readPNG(file)
  ggplot(lettering, aes(x, y)) +
    annotation_raster(pixels, 0, 1, 0, 1, interpolate = TRUE) +
    geom_text(
      aes(label = label, size = I(size), colour = I(colour), hjust = hjust, vjust = vjust, angle = angle),
      size.unit = "pt", family = family
    ) +
    coord_fixed(nrow(pixels) / ncol(pixels), xlim = 0:1, ylim = 0:1, expand = FALSE, clip = "off")
}
