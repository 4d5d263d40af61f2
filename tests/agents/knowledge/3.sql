BEGIN TRANSACTION;
CREATE TABLE names (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            data TEXT NOT NULL,
            meaning TEXT NOT NULL
        );
INSERT INTO "names" VALUES(1,'2026-12-30T02:37:13+00:00','e3866f53d0bc2b98f432ff7b00c37b92','{"value":150.0,"range":null,"pieces":null,"name":"plume","field":"values","component":null}');
CREATE TABLE recollections (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            request TEXT NOT NULL,
            situation TEXT NOT NULL,
            low REAL,
            high REAL,
            actions TEXT NOT NULL
        );
INSERT INTO "recollections" VALUES(1,'2026-12-30T02:10:52+00:00','give it a spooky ambience','[[["heat", ""], ["salt", ""]], "heat", [], [], []]',1.74401746028726017945e-14,9.71325457096099853515e-01,'[{"action": "set_background", "parameters": {"color": "#000000"}}, {"action": "show_data", "parameters": {"stand_in": true}}]');
INSERT INTO "recollections" VALUES(2,'2026-12-30T02:10:56+00:00','shatter the isosurface at 0.5 into shards','[[["heat", ""], ["salt", ""]], "heat", [], [], []]',1.74401746028726017945e-14,9.71325457096099853515e-01,'[{"action": "add_module", "parameters": {"code": "import vtk\n\nPARAMETERS = {\"isovalue\": 0.5, \"shrink_factor\": 0.7}\n\n\ndef update_vtk_scene(renderer):\n    contour = vtk.vtkContourFilter()\n    contour.SetInputData(data)\n    contour.SetValue(0, PARAMETERS[\"isovalue\"])\n    shrink = vtk.vtkShrinkPolyData()\n    shrink.SetInputConnection(contour.GetOutputPort())\n    shrink.SetShrinkFactor(PARAMETERS[\"shrink_factor\"])\n    mapper = vtk.vtkPolyDataMapper()\n    mapper.SetInputConnection(shrink.GetOutputPort())\n    mapper.ScalarVisibilityOff()\n    actor = vtk.vtkActor()\n    actor.SetMapper(mapper)\n    actor.GetProperty().SetColor(1, 0, 0)\n    renderer.AddActor(actor)\n", "name": "shrunk surface"}}]');
CREATE TABLE trials (
            id INTEGER PRIMARY KEY REFERENCES versions,
            trial TEXT NOT NULL,
            mark TEXT,
            failure TEXT,
            is_past_repair INTEGER NOT NULL DEFAULT 0
        );
INSERT INTO "trials" VALUES(1,'{"requests": ["shatter the isosurface at 0.5 into shards"], "demands": {"needs": {"shows": "isosurface", "field": null, "isovalue": 0.5, "axis": null, "colormap": null, "x": null, "y": null}, "fields": [], "painted": []}, "scene": {"revision": 0, "title": null, "background": "#ffffff", "page": {"width": 1024.0, "height": 768.0, "unit": "px", "dpi": 96}, "data": {"source": "/data/blobs.vti", "field": "heat", "component": null, "time": 0, "region": null, "box": null}, "corrections": {}, "layers": [], "focus": [], "stand_ins": [], "clips": [], "exaggeration": null, "camera": {"vertical": null, "direction": null, "up": null, "target": null, "distance": null, "zoom": 1.0, "subject": [], "projection": null}, "annotations": {"colorbar": true, "colorbar_title": null, "legend": null, "scalebar": false, "scalebar_length": null, "timestamp": null, "axes": null, "outline": null, "grid": null}, "budget": {"transfer": null, "level": null, "may_exceed": false, "around": null, "waits": false}, "reads": [], "shortlist": []}, "fingerprint": "346be1a031394849da052bafc8f85425"}',NULL,NULL,0);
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
INSERT INTO "versions" VALUES(1,'2026-12-30T02:10:56+00:00','8973f8','shrunk surface','shatter the isosurface at 0.5 into shards',0,'import vtk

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
INSERT INTO "sqlite_sequence" VALUES('names',1);
COMMIT;
PRAGMA user_version = 3;
