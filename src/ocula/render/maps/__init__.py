"""A field on latitude and longitude as a map or a section, and as the script that draws it with
xarray, Matplotlib and Cartopy."""
