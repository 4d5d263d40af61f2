import numpy as np
import pytest

from ocula import language
from ocula.actions.derived import DeriveField
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.settings import Settings
from ocula.study.opening import first_state


class Bench:
    """A scene of one source, in which nothing is drawn."""

    def __init__(self, path, **settings):
        self.workspace = Workspace(Settings(local_vision=False, **settings), path.parent)
        self.timeline = Timeline((first_state(path, self.workspace, None, None, 0),))

    @property
    def scene(self):
        return self.timeline.present

    @property
    def source(self):
        return self.workspace.source(self.scene, self.scene.chosen.source)

    def block(self, field, **more):
        return self.workspace.load(self.scene, self.scene.chosen.but(field=field, **more))

    def apply(self, action):
        draft = Draft(self.timeline, self.workspace)
        outcome = draft.apply(action)
        self.timeline = draft.timeline.advanced(draft.state)
        return outcome

    def derive(self, formula, name="made", **more):
        self.apply(DeriveField(formula=formula, name=name))
        return self.block(name, **more)

    def try_(self, request):
        draft = Draft(self.timeline, self.workspace)
        language.interpret(request, draft)
        return draft

    def say(self, *requests):
        for request in requests:
            draft = self.try_(request)
            assert draft.status == "done", (request, draft.apology)
            self.timeline = draft.timeline.advanced(draft.state)
        return draft


@pytest.fixture(scope="session")
def bench():
    return Bench


@pytest.fixture(scope="session")
def air(tmp_path_factory):
    """Two years of monthly fields on uneven pressure levels; the winds turn as a solid body."""
    import pandas as pd
    import xarray as xr

    axes = {
        "time": pd.date_range("2001-01-01", periods=24, freq="MS"),
        "lev": np.array([100.0, 250, 500, 1000]),
        "lat": np.arange(-85.0, 90, 5),
        "lon": np.arange(0.0, 360, 10),
    }
    step, level, lat, lon = np.meshgrid(
        np.arange(24), np.arange(4), *np.radians([axes["lat"]]), np.radians(axes["lon"]),
        indexing="ij",
    )  # fmt: skip
    heat = 250 + 30 * np.cos(lat) + 8 * level + 5 * np.sin(step / 2 + lon) + step / 10
    heat[..., 10:14, 3:7] = np.nan
    fields = {
        "ta": (heat, "K"),
        "ua": (20 * np.cos(lat), "m s-1"),
        "va": (0 * lat, "m s-1"),
        "pr": (1e-5 * (2 + np.sin(lon)), "kg m-2 s-1"),
    }
    data = xr.Dataset(
        {name: (tuple(axes), values, {"units": units}) for name, (values, units) in fields.items()},
        axes,
    )
    data.ta.attrs["long_name"] = "temperature"
    for name, units in (("lev", "hPa"), ("lat", "degrees_north"), ("lon", "degrees_east")):
        data[name].attrs["units"] = units
    data.to_netcdf(path := tmp_path_factory.mktemp("air") / "air.nc")
    return path, data
