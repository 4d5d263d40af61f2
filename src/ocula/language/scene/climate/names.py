"""The words that data on latitude and longitude brings with it."""

from collections.abc import Sequence

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import is_mapped, line_of
from ocula.analysis.climate.dates import is_dated
from ocula.analysis.climate.regions import SPELLINGS
from ocula.language.lexicon import Lexicon
from ocula.sources import Description, Field

_LEVEL_UNITS = (
    {"hPa": "hpa mb mbar millibar millibars hectopascal hectopascals", "Pa": "pa", "dbar": "dbar"},
    {"m": "m meter meters", "km": "km"},
)
_QUANTITIES = {
    "tos sst analysed_sst": (
        "sst|sea surface temperature|ocean temperature|sea temperature|water temperature"
    ),
    "tas t2m": "surface air temperature|2 m temperature|air temperature|surface temperature",
    "ta air t": "air temperature",
    "thetao votemper": "ocean temperature|potential temperature|water temperature",
    "sst tas t2m ta air thetao votemper": "temperature|temp",
    "psl msl slp prmsl": "sea level pressure|mean sea level pressure|slp|mslp|pressure",
    "zg hgt gh": "geopotential height|geopotential|heights",
    "pr tp prate": "precipitation|precip|rainfall|rain",
    "zos ssh": "sea surface height|ssh",
    "so vosaline": "salinity|salt",
    "sos sss": "sea surface salinity|sss",
    "siconc sic": "sea ice|sea ice concentration",
    "ua uwnd": "zonal wind",
    "va vwnd": "meridional wind",
    "hus shum": "specific humidity|humidity",
}
"""What CMIP, the reanalyses and NEMO write, and what people say."""
_AT_THE_SURFACE = {"thetao": "sst", "votemper": "sst", "so": "sss", "vosaline": "sss"}
_LETTERS = {
    "z": "zg hgt gh", "t": "ta air", "u": "ua uwnd", "v": "va vwnd", "q": "hus shum",
    "rh": "hur rhum r", "w": "wap omega",
}  # fmt: skip


def add_names(lexicon: Lexicon, description: Description) -> None:
    """Patterns ask for the facts: `<on_map>`, `<has_levels>` and `<has_dates>`."""
    lexicon.facts |= {"has_dates"} if is_dated(description) else set()
    if is_dated(description) and len(years_of(description)) == 1:
        lexicon.facts.add("one_year")
    fields = [field for field in description.fields if is_mapped(field.grid)]
    if not fields:
        return
    lexicon.facts.add("on_map")
    lexicon.update("region", SPELLINGS)
    for written, said in _QUANTITIES.items():
        for field in (one for one in fields if one.name.lower() in written.split()):
            lexicon.add_names("field_name", dict.fromkeys(said.split("|"), field.name))
    _add_level_units(lexicon, fields)
    for field in fields:
        _add_pressures(lexicon, field)
        for method in ("sel", "isel"):
            names = (f"{lead}{field.name}.{method}" for lead in ("", "ds."))
            lexicon.update(method, dict.fromkeys(names, field.name))
        if short := _AT_THE_SURFACE.get(field.name.lower()):
            lexicon.add("field_at_level", short, {"field": field.name, "level": {}})


def years_of(description: Description) -> list[str]:
    return list(dict.fromkeys(label.partition("-")[0] for label in description.time_labels))


def _add_pressures(lexicon: Lexicon, field: Field) -> None:
    """ "At 850" and "Z500" are in hPa."""
    grid, own = field.grid, field.name.lower()
    if not (grid and levels.is_pressure(grid) and grid.shape[2] > 1):
        return
    letters = [letter for letter, names in _LETTERS.items() if own in names.split()]
    for level in line_of(grid, 2) * levels.PASCALS[grid.units[2].lower()] / 100:
        at = {"value": float(level), "units": "hPa"}
        lexicon.add("pressure_level", f"{level:g}", at)
        for name in (own, *letters):
            lexicon.add("field_at_level", f"{name}{level:g}", {"field": field.name, "level": at})


def _add_level_units(lexicon: Lexicon, fields: Sequence[Field]) -> None:
    """Where the values are pressures and the levels are not, "at 1000 hPa" is a value."""
    vertical = {f.grid.units[2].lower() for f in fields if f.grid and f.grid.units[2]}
    if any(field.grid and field.grid.shape[2] > 1 for field in fields):
        lexicon.facts.add("has_levels")
    for scale, units in zip((levels.PASCALS, levels.METRES), _LEVEL_UNITS, strict=True):
        words = {word: unit for unit, said in units.items() for word in said.split()}
        if vertical & scale.keys():
            lexicon.update("level_unit", words)
        elif not any(field.units.lower() in (*scale, "gpm") for field in fields):
            lexicon.update("other_level_unit", words)
        lexicon.update("any_level_unit", words)
