standard_error <- function(x) sd(x, na.rm = TRUE) / sqrt(sum(!is.na(x)))

# Half the width of the mean's 95% t interval.
half_interval <- function(x) {
  n <- sum(!is.na(x))
  if (n > 1) qt(0.975, n - 1) * standard_error(x) else NA_real_
}

z_score <- function(x) (x - mean(x, na.rm = TRUE)) / sd(x, na.rm = TRUE)

# Text such as "12/340" as a number.
as_ratio <- function(x) {
  below <- if_else(grepl("/", x), sub("^[^/]*/", "", x), "1")
  suppressWarnings(as.numeric(sub("/.*", "", x)) / as.numeric(below))
}

# Positions along the genome, with the chromosomes laid end to end.
end_to_end <- function(chromosome, position) {
  lengths <- tapply(position, chromosome, max, default = 0)
  as.vector(cumsum(lengths) - lengths)[as.integer(chromosome)] + position
}
