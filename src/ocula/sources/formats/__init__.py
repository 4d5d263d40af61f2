"""One module for each format; `open_source` imports them on use."""
