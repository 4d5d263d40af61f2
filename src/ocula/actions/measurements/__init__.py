"""Measurements of a scene's data. Importing this registers the actions."""
