"""Requests for a measurement. They have a grammar of their own, in which words that say nothing of
a picture ("area", "where", "each") say a great deal."""
