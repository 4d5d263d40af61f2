"""Fields computed from others, read by region and level like any that is stored."""
