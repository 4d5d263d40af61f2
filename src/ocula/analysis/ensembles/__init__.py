"""Many runs, or the steps of a time series: who they are, and what is computed of each."""
