"""Natural Earth's coastlines and borders. Cartopy would fetch them by itself, and unannounced, so
it is given their files and is never asked for them by name."""

from pathlib import Path

from ocula.runtime.conda import Environment

SIZE = "230 MB"
NATURAL_EARTH = Environment(
    "natural-earth",
    "Natural Earth (coastlines and borders)",
    ("cartopy_offlinedata",),
    # The package cannot be linked without a Python, though that is never run.
    only=("cartopy_offlinedata", "python"),
)
_FILES = {
    "coastlines": "physical/ne_{}_coastline.shp",
    "land": "physical/ne_{}_land.shp",
    "borders": "cultural/ne_{}_admin_0_boundary_lines_land.shp",
}
_SCALES = ("110m", "50m", "10m")


def find(feature: str, scale: str = "110m") -> Path | None:
    """Among Cartopy's own files or Ocula's: at that scale, or else at the nearest."""
    from cartopy import config

    folders = [Path(config[key]) for key in ("pre_existing_data_dir", "data_dir")]
    folders += [NATURAL_EARTH.prefix / "share" / "cartopy"] * NATURAL_EARTH.installed
    scales = sorted(_SCALES, key=lambda one: abs(_SCALES.index(one) - _SCALES.index(scale)))
    paths = (
        folder.absolute() / "shapefiles" / "natural_earth" / _FILES[feature].format(one)
        for one in scales
        for folder in folders
    )
    return next(filter(Path.is_file, paths), None)


def require(feature: str, scale: str = "110m") -> Path | None:
    if not find(feature):
        NATURAL_EARTH.require()
    return find(feature, scale)
