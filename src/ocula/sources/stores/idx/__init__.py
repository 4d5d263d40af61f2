"""OpenVisus IDX."""
