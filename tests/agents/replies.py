"""What the scripted model says."""

FINE = {"matches": True}
SPOOKY = "give it a spooky ambience"


def step(action, words, **parameters):
    return {"for": words, "action": action, **parameters}


def act(*steps, **more):
    said = "I took these freely: " + "; ".join(one["for"] for one in steps)
    return {"plan": "act", "steps": list(steps), "say": said, **more}


def code(task, *steps, kind="code", **needs):
    return {"plan": kind, "task": task, "steps": list(steps), "needs": needs}


def amiss(*problems):
    return {"matches": False, "problems": list(problems)}


DARKEN = act(step("set_background", "spooky ambience", color="black"))

SHRUNK = """import vtk

PARAMETERS = {"isovalue": 0.5, "shrink_factor": 0.7}


def update_vtk_scene(renderer):
    contour = vtk.vtkContourFilter()
    contour.SetInputData(data)
    contour.SetValue(0, PARAMETERS["isovalue"])
    shrink = vtk.vtkShrinkPolyData()
    shrink.SetInputConnection(contour.GetOutputPort())
    shrink.SetShrinkFactor(PARAMETERS["shrink_factor"])
    mapper = vtk.vtkPolyDataMapper()
    mapper.SetInputConnection(shrink.GetOutputPort())
    mapper.ScalarVisibilityOff()
    actor = vtk.vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetColor(1, 0, 0)
    renderer.AddActor(actor)
"""


def python(text, name="shrunk surface"):
    return f"NAME: {name}\n```python\n{text}```"


def r(text, params="{}"):
    return f"DATA: every row\nPLOT: as asked\nPARAMS: {params}\n```r\n{text}\n```"


def patch(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE"
