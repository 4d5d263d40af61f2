"""Measurements, as plain functions of arrays (indexed z, y, x) and their grids."""
