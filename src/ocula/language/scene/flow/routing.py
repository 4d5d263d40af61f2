"""What is done with a clause about a flow before the scene's own reading of it."""

from ocula.language.scene import layering
from ocula.language.scene.clauses import Clause
from ocula.language.scene.flow.blocks import read_blocks
from ocula.language.scene.flow.integrals import read_again
from ocula.language.scene.reading import Reading


def read_flow(reading: Reading, clause: Clause) -> None:
    if reading.scene.data is None:
        return
    clause.take_all("find_vortices")
    read_again(reading, clause)
    read_blocks(reading, clause)
    is_mesh = reading.description.kind == "mesh"
    if is_mesh and clause.has("clip") and (by := clause.take("color_by")):
        # The cut face is to show that field.
        layering.carry_out(reading, Clause([by]))
