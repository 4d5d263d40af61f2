"""The web workbench's server."""
