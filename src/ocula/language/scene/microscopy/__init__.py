"""Requests in a microscopist's words: channels, contrast, and the outlines of labels."""
