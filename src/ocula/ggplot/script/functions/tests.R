p_label <- function(p) {
  digits <- if_else(round(p, 3) == 0.05, 4L, 2L, missing = 2L)
  case_when(
    is.na(p) ~ "not testable",
    p < 0.0001 ~ "p < 0.0001",
    .default = sprintf("p = %#.*g", digits, p)
  )
}

p_stars <- function(p) {
  stars <- c("****", "***", "**", "*", "ns")[findInterval(p, c(0.0001, 0.001, 0.01, 0.05)) + 1]
  coalesce(stars, "not testable")
}

# NA where a test cannot be made, as of one value or of constant ones.
p_of <- function(test) tryCatch(suppressWarnings(test$p.value), error = \(e) NA_real_)

correlation_test <- function(x, y, method, shows) {
  r <- suppressWarnings(cor(x, y, method = method))
  p <- p_of(cor.test(x, y, method = method))
  slope <- cov(x, y) / var(x)
  intercept <- mean(y) - slope * mean(x)
  r_squared <- suppressWarnings(cor(x, y))^2
  symbol <- c(pearson = "r", spearman = "\u03c1", kendall = "\u03c4")[[method]]
  parts <- c(
    correlation = sprintf("%s = %.2f, %s", symbol, r, p_label(p)),
    r_squared = sprintf("R\u00b2 = %.2f", r_squared),
    equation = sprintf("y = %.3gx %s %.3g", slope, ifelse(intercept < 0, "-", "+"), abs(intercept))
  )
  result <- if (is.na(r)) "not testable" else paste(parts[shows], collapse = ", ")
  tibble(n = length(x), r, p, r_squared, slope, intercept, result)
}

# Where a category stands on its axis.
axis_place <- function(category, reverse = FALSE) {
  dense_rank(if (reverse) desc(category) else category)
}

# How far a group stands from the middle of those that are side by side.
dodge_offset <- function(group, reverse = FALSE) {
  place <- axis_place(group, reverse)
  0.8 * ((place - 0.5) / max(place) - 0.5)
}

# A test for each pair of groups; with `subject`, of those who are in both.
compare_pairs <- function(value, group, where, test, pairs, subject = NULL, ...) {
  compare <- function(pair) {
    one <- which(group == pair[1])
    other <- which(group == pair[2])
    ends <- where$.place[c(one[1], other[1])]
    if (!is.null(subject)) {
      one <- one[subject[one] %in% na.omit(subject[other])]
      other <- other[match(subject[one], subject[other])]
    }
    tibble(
      group_1 = pair[1], group_2 = pair[2], n_1 = length(one), n_2 = length(other),
      p = p_of(test(value[one], value[other], paired = !is.null(subject), ...)),
      xmin = min(ends), xmax = max(ends), .top = max(where$.top), .span = where$.span[1]
    )
  }
  filter(bind_rows(lapply(pairs, compare)), !is.na(xmin))
}

# One test of all the groups.
compare_all <- function(value, group, where, test, ...) {
  tibble(
    groups = n_distinct(group), n = length(value), p = p_of(test(value ~ group, ...)),
    xmin = min(where$.place), xmax = max(where$.place),
    .top = max(where$.top), .span = where$.span[1]
  )
}

# Stacks brackets above the data, the short ones lowest and side by side where they fit.
bracket_heights <- function(brackets, log = FALSE, share = TRUE) {
  tier <- integer(nrow(brackets))
  for (i in with(brackets, order(xmax - xmin, xmin))) {
    crosses <- !share | (brackets$xmin < brackets$xmax[i] & brackets$xmax > brackets$xmin[i])
    tier[i] <- min(setdiff(seq_along(tier), tier[crosses]))
  }
  pitch <- brackets$.span * 0.09 / max(1 - 0.075 * max(tier, 0), 0.3)
  raised <- function(by) if (log) brackets$.top * 10^by else brackets$.top + by
  tibble(
    x = (brackets$xmin + brackets$xmax) / 2,
    y = raised(pitch * (tier - 0.3)),
    tip = raised(pitch * (tier - 0.48))
  )
}

bracket_corners <- function(brackets) {
  brackets |>
    mutate(bracket = row_number()) |>
    cross_join(tibble(corner = 1:4)) |>
    mutate(
      x = if_else(corner <= 2, xmin + 0.02, xmax - 0.02),
      y = if_else(corner %in% 2:3, y, tip)
    )
}
