BEGIN TRANSACTION;
CREATE TABLE recollections (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            request TEXT NOT NULL,
            situation TEXT NOT NULL,
            low REAL,
            high REAL,
            actions TEXT NOT NULL
        );
INSERT INTO "recollections" VALUES(1,'2026-12-29T06:02:41+00:00','give it a spooky ambience','[[["heat", ""], ["salt", ""]], "heat", [], [], []]',1.74401746028726017945e-14,9.71325457096099853515e-01,'[{"action": "set_background", "parameters": {"color": "#000000"}}, {"action": "show_data", "parameters": {"stand_in": true}}]');
INSERT INTO "recollections" VALUES(2,'2026-12-29T06:02:43+00:00','shatter the isosurface at 0.5 into shards','[[["heat", ""], ["salt", ""]], "heat", [], [], []]',1.74401746028726017945e-14,9.71325457096099853515e-01,'[{"action": "add_module", "parameters": {"code": "import vtk\n\nPARAMETERS = {\"isovalue\": 0.5, \"shrink_factor\": 0.7}\n\n\ndef update_vtk_scene(renderer):\n    contour = vtk.vtkContourFilter()\n    contour.SetInputData(data)\n    contour.SetValue(0, PARAMETERS[\"isovalue\"])\n    shrink = vtk.vtkShrinkPolyData()\n    shrink.SetInputConnection(contour.GetOutputPort())\n    shrink.SetShrinkFactor(PARAMETERS[\"shrink_factor\"])\n    mapper = vtk.vtkPolyDataMapper()\n    mapper.SetInputConnection(shrink.GetOutputPort())\n    mapper.ScalarVisibilityOff()\n    actor = vtk.vtkActor()\n    actor.SetMapper(mapper)\n    actor.GetProperty().SetColor(1, 0, 0)\n    renderer.AddActor(actor)\n", "name": "shrunk surface"}}]');
CREATE TABLE versions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            module TEXT NOT NULL,
            name TEXT NOT NULL,
            request TEXT NOT NULL,
            is_edit INTEGER NOT NULL,
            code TEXT NOT NULL,
            parameters TEXT NOT NULL
        );
INSERT INTO "versions" VALUES(1,'2026-12-29T06:02:43+00:00','ef5d37','shrunk surface','shatter the isosurface at 0.5 into shards',0,'import vtk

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
','{"isovalue": 0.5, "shrink_factor": 0.7}');
CREATE INDEX recollections_by_request ON recollections (request);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('recollections',2);
INSERT INTO "sqlite_sequence" VALUES('versions',1);
COMMIT;
PRAGMA user_version = 1;
