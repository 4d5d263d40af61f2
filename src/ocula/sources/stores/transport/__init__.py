"""The bytes of a store's files, from a folder on disk or behind a URL."""
