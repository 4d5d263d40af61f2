"""Where a microscopist's clause leaves the common path."""

from ocula.language.scene.clauses import Clause
from ocula.language.scene.microscopy import channels, outlines
from ocula.language.scene.reading import Reading


def carry_out(reading: Reading, clause: Clause, route: channels.Route) -> bool:
    """Whether the clause was one of these. `route` draws what else it names."""
    if reading.scene.data is None or clause.has("export"):
        return False
    if outlines.carry_out(reading, clause, route):
        return True
    return not clause.has("dataset") and channels.carry_out(reading, clause, route)
