"""Data on latitude and longitude: its regions, levels and dates, and which scenes are maps."""
