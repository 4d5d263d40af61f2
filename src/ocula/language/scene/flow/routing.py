"""What is done with a clause about a flow before the scene's own reading of it."""

import re

from ocula.engine.draft import Unclear
from ocula.language.scene import layering
from ocula.language.scene.clauses import Clause
from ocula.language.scene.flow.blocks import read_blocks
from ocula.language.scene.flow.idioms import read_idioms
from ocula.language.scene.flow.integrals import read_again
from ocula.language.scene.reading import Reading


def read_flow(reading: Reading, clause: Clause) -> None:
    if reading.scene.data is None or clause.has("beyond"):
        return
    clause.take_all("find_vortices")
    field = clause.peek("field")
    is_of_moves = field and re.search("deform|displac|deflect", field.text.lower())
    if is_of_moves and clause.has("animate") and not (reading.is_series or clause.has("turntable")):
        raise Unclear('This has one time step; "show the deformed shape" draws it as a still.')
    read_idioms(reading, clause)
    read_again(reading, clause)
    read_blocks(reading, clause)
    is_mesh = reading.description.kind == "mesh"
    if is_mesh and clause.has("clip") and (by := clause.take("color_by")):
        # The cut face is to show that field.
        layering.carry_out(reading, Clause([by]))
