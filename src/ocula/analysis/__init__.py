"""Numbers computed from data: summaries, statistics and defaults derived from them."""
