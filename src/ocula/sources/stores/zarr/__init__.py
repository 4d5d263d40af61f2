"""Zarr 2 and 3: OME-Zarr images, groups as xarray writes them, and bare arrays."""
