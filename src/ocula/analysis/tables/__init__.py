"""What a figure's table holds after its data steps, and what users mean by a name."""

from ocula.analysis.tables.data import Data
from ocula.analysis.tables.names import Match, match_columns, match_levels, readable
from ocula.analysis.tables.stages import ColumnInfo, columns_of, data_after, stages_of

__all__ = [
    "ColumnInfo",
    "Data",
    "Match",
    "columns_of",
    "data_after",
    "match_columns",
    "match_levels",
    "readable",
    "stages_of",
]
