"""From a figure to an R script, run and checked."""
