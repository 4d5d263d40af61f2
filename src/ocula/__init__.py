"""Checked, reproducible scientific pictures from a request in plain words."""
