"""Functions whose source is copied into exported scripts.

Each may use only its module's functions and imports.
"""
