# The curve from time 0, with Greenwood's 95% interval on the log scale.
kaplan_meier <- function(time, event) {
  fit <- survival::survfit(survival::Surv(time, event) ~ 1)
  tibble(
    time = c(0, fit$time),
    n_risk = c(fit$n, fit$n.risk),
    n_event = c(0, fit$n.event),
    n_censor = c(0, fit$n.censor),
    survival = c(1, fit$surv),
    lower = c(1, coalesce(fit$lower, fit$surv)),
    upper = c(1, coalesce(fit$upper, fit$surv))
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

log_rank <- function(time, event, group) {
  if (n_distinct(group) < 2 || !any(event)) {
    return(tibble(p = numeric(), label = character()))
  }
  test <- survival::survdiff(survival::Surv(time, event) ~ group)
  p <- pchisq(test$chisq, sum(test$exp > 0) - 1, lower.tail = FALSE)
  tibble(chi_squared = test$chisq, p = p, label = paste("Log-rank", p_label(p)))
}
