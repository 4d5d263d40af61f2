"""The same again: a finished view or figure, applied to other data."""
