from ocula.drawing import Drawing
from ocula.ggplot.running import export, render
from ocula.ggplot.script import compile_script
def draw(figure, workspace, preview=False):
    script = compile_script(figure, workspace)
    png, measured = render(script, figure, preview)
    return Drawing(figure, png, lambda folder: export(script, figure, png, folder), warnings=measured["warnings"], resolved={"m":measured})
