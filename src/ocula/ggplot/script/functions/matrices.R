ward_clusters <- function(values, count) {
  paste("Cluster", cutree(hclust(dist(scale(values)), "ward.D2"), count))
}

# Clusters the items by their profiles of `value` over `across`.
cluster_tree <- function(item, across, value, distance, linkage) {
  profiles <- tapply(value, list(as.character(item), as.character(across)), mean)
  profiles <- profiles[order(rownames(profiles), method = "radix"), , drop = FALSE]
  apart <- if (distance == "correlation") {
    as.dist(1 - suppressWarnings(cor(t(profiles), use = "pairwise.complete.obs")))
  } else {
    dist(profiles, distance)
  }
  apart[is.na(apart)] <- max(apart, 0, na.rm = TRUE)
  hclust(apart, linkage)
}

in_leaf_order <- function(item, tree) factor(item, tree$labels[tree$order])

# A tree as segments that reach `depth` outwards from `start`.
branches <- function(tree, side, start, depth) {
  leaves <- order(tree$order)
  middle <- numeric(nrow(tree$merge))
  along <- function(node) ifelse(node < 0, leaves[abs(node)], middle[abs(node)])
  for (i in seq_along(middle)) middle[i] <- mean(along(tree$merge[i, ]))
  height <- depth * tree$height / max(tree$height, 1e-12)
  children <- c(tree$merge)
  at <- along(children)
  below <- ifelse(children < 0, 0, height[abs(children)])
  lines <- tibble(
    x = c(at, at), xend = c(at, middle, middle),
    y = c(below, height, height), yend = rep(height, 4)
  )
  if (side == "top") {
    mutate(lines, y = start + y, yend = start + yend)
  } else {
    with(lines, data.frame(x = start - y, xend = start - yend, y = x, yend = xend))
  }
}

# A component's sign is arbitrary, so its largest score is made positive.
principal_components <- function(values, scale) {
  varies <- vapply(values, \(x) !anyNA(x) && sd(x) > 0, logical(1))
  scores <- prcomp(values[varies], scale. = scale, rank. = 10)$x
  as_tibble(apply(scores, 2, \(x) x * sign(x[which.max(abs(x))])))
}

correlations <- function(values, method) {
  r <- suppressWarnings(cor(values, method = method, use = "pairwise.complete.obs"))
  variables <- factor(names(values), names(values))
  tibble(
    variable_1 = rep(variables, each = length(variables)),
    variable_2 = rep(variables, times = length(variables)),
    r = c(r)
  )
}
