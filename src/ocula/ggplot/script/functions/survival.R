# At each of `times`: how many are still followed, have the event, or are censored.
life_table <- function(time, event, times = sort(unique(time))) {
  count <- function(rows) as.numeric(tabulate(match(time[rows], times), length(times)))
  n_event <- count(event)
  n_censor <- count(!event)
  tibble(time = times, n_risk = rev(cumsum(rev(n_event + n_censor))), n_event, n_censor)
}

# The product-limit estimate from time 0, with Greenwood's 95% interval on the
# log scale: the same as survival::survfit() gives.
kaplan_meier <- function(time, event) {
  start <- tibble(time = 0, n_risk = length(event), n_event = 0, n_censor = 0)
  bind_rows(start, life_table(time, event)) |>
    mutate(
      survival = cumprod(1 - n_event / n_risk),
      reach = exp(qnorm(0.975) * sqrt(cumsum(n_event / (n_risk * (n_risk - n_event))))),
      lower = survival / reach,
      upper = if_else(survival > 0, pmin(survival * reach, 1), 0),
      reach = NULL
    )
}

# Holds each row until the next one's time, so that a ribbon is stepped.
stairs <- function(curve) {
  twice <- rep(seq_len(nrow(curve)), each = 2)
  stepped <- curve[head(twice, -1), ]
  stepped$time <- curve$time[twice[-1]]
  stepped
}

at_risk <- function(followed, times) {
  tibble(time = times, n_risk = vapply(times, \(t) sum(followed >= t), numeric(1)))
}

# The Mantel-Haenszel test: the same as survival::survdiff() gives.
log_rank <- function(time, event, group) {
  times <- sort(unique(time))
  rows <- split(seq_along(time), group, drop = TRUE)
  tables <- lapply(rows, \(own) life_table(time[own], event[own], times))
  at_risk <- do.call(cbind, lapply(tables, `[[`, "n_risk"))
  events <- do.call(cbind, lapply(tables, `[[`, "n_event"))
  n <- rowSums(at_risk)
  d <- rowSums(events)
  share <- at_risk / n
  weight <- d * (n - d) / pmax(n - 1, 1)
  variance <- diag(colSums(weight * share), ncol(share)) - crossprod(share, weight * share)
  free <- which(diag(variance) > 1e-10)[-1]
  if (!length(free)) {
    return(tibble(p = numeric(), result = character()))
  }
  excess <- colSums(events - d * share)[free]
  chi_squared <- sum(excess * solve(variance[free, free], excess))
  p <- pchisq(chi_squared, length(free), lower.tail = FALSE)
  tibble(chi_squared, df = length(free), p, result = paste("Log-rank", p_label(p)))
}
