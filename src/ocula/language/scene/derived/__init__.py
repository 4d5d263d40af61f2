"""Words for derived fields, which may stand wherever the name of a stored one can."""
