"""Listings of datasets, and search over them."""
