"""Folders of runs, with the values that were written into them."""

import numpy as np
import pyvista as pv

SWEEP = [(re, visc) for re in (100, 200, 400) for visc in (0.01, 0.1)]
PEAKS = [39, 30, 59, 50, 99, 90]
NAMES = [f"run_re{re}_visc{visc}.vti" for re, visc in SWEEP]


def save(path, **fields):
    shape = next(iter(fields.values())).shape[:3]
    grid = pv.ImageData(dimensions=shape[::-1])
    for name, values in fields.items():
        grid[name] = values.reshape(-1, *values.shape[3:])
    path.parent.mkdir(parents=True, exist_ok=True)
    grid.save(path)


def blob(peak, width=3.0, x=6):
    z, y, own = np.mgrid[:9, :11, :13]
    return peak * np.exp(-((own - x) ** 2 + (y - 5) ** 2 + (z - 4) ** 2) / (2 * width**2))


def sweep_in(folder):
    """The widest blob, and so the highest mean, is the last; the highest peak is the one before."""
    speeds = {}
    for place, (name, peak) in enumerate(zip(NAMES, PEAKS, strict=True)):
        speeds[name] = speed = blob(peak, 1 + place / 2, 3 + place)
        velocity = np.stack([0.8 * speed, 0.6 * speed, 0 * speed], axis=-1)
        save(folder / name, velocity=velocity, pressure=100 - speed)
    schemes = (f"{name},{['upwind', 'central'][place % 2]}" for place, name in enumerate(NAMES))
    (folder / "design.csv").write_text("\n".join(["file,scheme", *schemes]))
    return speeds


def series_in(folder, peaks=(40, 80, 60), times=(2, 30, 48)):
    for peak, time in zip(peaks, times, strict=True):
        save(folder / f"wind_{time:02}.vti", speed=blob(peak))
    steps = "".join(f'<DataSet timestep="{t}" file="wind_{t:02}.vti"/>' for t in times)
    (folder / "wind.pvd").write_text(f"<VTKFile><Collection>{steps}</Collection></VTKFile>")
    return folder / "wind.pvd"


def done(study, *requests):
    for request in requests:
        turn = study.ask(request)
        assert turn.status == "done", (request, turn.reply)
    return turn
