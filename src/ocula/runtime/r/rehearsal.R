# Drawn once by the warm R, so that no later figure pays for loading what this one touches.
library(ggplot2)
library(dplyr, warn.conflicts = FALSE)
for (name in c("tidyr", "forcats", "stringr", "patchwork", "jsonlite", "parallel")) loadNamespace(name)

file <- tempfile()
writeLines(c("x,y,g", "1,2.5,a", "2,1.5,b", "3,4,a"), file)
data <- readr::read_csv(file, col_types = readr::cols(g = "c", .default = "d"), progress = FALSE) |>
  filter(x > 0) |>
  mutate(g = factor(case_when(g == "a" ~ "A", .default = "B"))) |>
  arrange(desc(y))
readr::write_csv(summarise(group_by(data, g), y = mean(y)), file)

p <- ggplot(data, aes(x, y, colour = g)) +
  geom_point() +
  geom_hline(yintercept = 2) +
  ggrepel::geom_text_repel(aes(label = g), size = 3.0123, max.iter = 1, show.legend = FALSE) +
  scale_colour_manual(values = c("red", "blue")) +
  labs(title = "Title") +
  # A size that no figure uses: ggplot2 remembers each size's descent, whatever the resolution.
  theme_classic(base_size = 10.0123) +
  theme(plot.title = element_text(face = "bold"))
ggsave(file, p, device = ragg::agg_png, width = 3, height = 2, dpi = 72)

svglite::svglite(file)
grid::grid.text("Text")
grDevices::dev.off()

# No text here: Pango would start its font thread, and every fork would wait for it for ever.
grDevices::cairo_pdf(file)
grDevices::dev.off()
unlink(file)
