"""What a model is told of the data and the picture: names and summaries, never the data."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ocula.actions.generated import in_words
from ocula.agents.job import Job
from ocula.agents.words import clipped, stems
from ocula.analysis.levels import thresholds
from ocula.analysis.viewpoint import Compass
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.sources.addresses import is_url
from ocula.state.layers import Layer, Selection
from ocula.state.scene import Scene
from ocula.wording import dimensions, number, point, span

if TYPE_CHECKING:
    from ocula.analysis.tables import Data

_PERSONAL = re.compile(
    r"(patient|subject|participant|donor|person|case|hospital|record)\W?_?(id|no|n?um|code|name|$)"
    r"|(^|first|last|sur|full|given|family|fore)\W?_?name$|(\b|_)(mrn|dob|ssn|nhs|zip)(\b|_)"
    r"|birth\W?_?da|date.*birth|e-?mail|phone|address|post\W?code|initials",
    re.IGNORECASE,
)
_MOST_LEVELS = 8
_LONGEST_NAME = 60
_LOOK = ("color", "colormap", "color_range", "axis", "index", "normal", "count", "log_scale")


def quoted(name: object) -> str:
    """Names come from files, so each is marked off as data, and too short to hold a speech."""
    return json.dumps(clipped(str(name), _LONGEST_NAME), ensure_ascii=False)


def data_facts(state: Any, workspace: Workspace, request: str, most: int) -> str:
    """In about `most` characters. What the request names is never what is left out."""
    if isinstance(state, Scene):
        head, lines = _of_scene(state, workspace)
    else:
        head, lines = _of_table(state, workspace)
    asked, kept = stems(request), set[str]()
    for name in sorted(lines, key=lambda name: not stems(name) & asked):
        if (most := most - len(lines[name])) < len(head) and kept:
            break
        kept.add(name)
    rest = [f"and {len(lines) - len(kept):,} more"] * (len(kept) < len(lines))
    return "\n".join([head, *(f"- {lines[name]}" for name in lines if name in kept), *rest])


def picture_facts(state: Any, workspace: Workspace) -> str:
    if not state.is_drawn:
        return "Nothing is drawn yet."
    title = f" Title {quoted(state.title)}." if state.title else ""
    if not isinstance(state, Scene):
        from ocula.ggplot import plan

        values = state.program and state.program.parameters
        code = "\nGenerated code draws it." * bool(state.program)
        code += f" Its parameters: {in_words(values)}." if values else ""
        return clipped(plan(state), 700) + title + code
    compass = Compass(state, workspace)
    view = compass.viewpoint()
    lines = [_of_layer(layer, layer.id in state.focus) for layer in state.layers[-12:]]
    clips = f" Clipped by {len(state.clips)} planes." * bool(state.clips)
    camera = f"Seen from {point(view.direction.round(2))}, with {point(view.up.round(2))} up."
    return "\n".join([*lines, f"{camera} Background {state.background}.{title}{clips}"])


def recent_turns(job: Job, most: int) -> str:
    def told(turn: dict[str, Any]) -> str:
        reply = turn["reply"].partition("\nYou could try")[0]
        return f"User: {clipped(turn['request'], 160)}\n({turn['status']}) {job.told(reply, 240)}"

    return "\n".join(map(told, job.earlier[-most:]))


def withholding(state: Any, workspace: Workspace) -> Callable[[str], str]:
    """Refusals and R's errors quote cells and paths, so each prompt passes through this."""
    hidden = {str(Path(source).parent) for source in state.sources} - {"/", "."}
    people: set[str] = set()
    if not isinstance(state, Scene):
        frame = workspace.table(state.source, state.sheet).frame
        for name in filter(_PERSONAL.search, frame.columns):
            cells = frame[name].dropna().astype("str").str.removesuffix(".0").unique()
            people |= {cell for cell in cells if len(cell) > (5 if cell.isdigit() else 2)}
    longest = max((len(person.split()) for person in people), default=0)

    def withhold(text: str) -> str:
        for folder in hidden:
            text = text.replace(folder, "…")
        words = list(re.finditer(r"[^\s\"“”`()\[\]=:;]*[^\s\"“”`()\[\]=:;,.]", text))
        runs = (
            text[first.start() : last.end()]
            for place, first in enumerate(words)
            for last in words[place : place + min(longest, 6)]
        )
        for person in sorted(people.intersection(runs), key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(person)}(?!\w)", "[withheld]", text)
        return text

    return withhold


def withheld(document: Any, withhold: Callable[[str], str]) -> Any:
    """JSON, with `withhold` applied to all its text."""
    if isinstance(document, dict):
        return {withhold(str(key)): withheld(part, withhold) for key, part in document.items()}
    if isinstance(document, list | tuple):
        return [withheld(part, withhold) for part in document]
    return withhold(document) if isinstance(document, str) else document


def _of_scene(scene: Scene, workspace: Workspace) -> tuple[str, dict[str, str]]:
    if scene.data is None and workspace.from_catalog:
        return "No dataset is open. The catalog has them; search it before you name one.", {}
    if scene.data is None:
        names: list[str] = []
        with suppress(OculaError):
            names = [entry.name for entry in workspace.collection.datasets]
        return "No dataset is open." + " The folder has:" * bool(names), {
            n: quoted(n) for n in names
        }
    description, block = (
        workspace.describe(scene, scene.data.source),
        workspace.load(scene, scene.data),
    )
    size = f"{block.mesh.n_cells:,} cells" if block.grid is None else "a grid of "
    if grid := block.field.grid:
        size += f"{dimensions(grid.shape)} samples, {dimensions(grid.spacing)} apart"
        size += f" (read as {dimensions(block.grid.shape)})" if block.grid and block.read else ""
    head = (
        f"{quoted(description.name)}: {size}, from {point(block.bounds[0])} to "
        f"{point(block.bounds[1])} {block.length_units}".rstrip()
    )
    if (count := len(description.times)) > 1:
        when = (clipped(description.time_label(step), 30) for step in (0, count - 1))
        head += f". Time steps 0 to {count - 1} ({' to '.join(when)}); now {scene.data.time}"
    lines = {
        field.name: _of_field(scene.data.but(field=field.name), scene, workspace)
        for field in description.fields
    }
    lines |= {name: f"label {value}: {quoted(name)}" for value, name in block.field.labels.items()}
    return head + ". Fields:", lines


def _of_field(data: Selection, scene: Scene, workspace: Workspace) -> str:
    field, is_current = workspace.field(scene, data), data == scene.data
    parts = [quoted(field.long_name)] * bool(field.long_name)
    parts += [f"{field.components} components"] * (field.components > 1)
    parts += [f"in {quoted(field.units)}"] * bool(field.units)
    # Another field's range is worth reading only where that is cheap.
    if is_current or (field.samples < 2**21 and not (data.region or is_url(data.source))):
        block = workspace.load(scene, data if is_current else data.but(component=None))
        summary = block.summary
        parts += [] if summary.empty else [f"{span(summary.min, summary.max)}"]
        if is_current and block.is_labels:
            parts.append("a label volume")
        elif is_current and block.is_scan and not (summary.empty or summary.constant):
            steps = map(number, thresholds(summary.sample, *summary.robust_range))
            parts.append(f"a scan whose materials part near {' and '.join(steps)}")
    elif field.range:
        parts.append(span(*field.range))
    return f"{quoted(field.name)}{' (current)' * is_current}: {', '.join(parts)}".rstrip(": ")


def _of_layer(layer: Layer, is_focus: bool) -> str:
    own = layer.model_dump(mode="json", include=set(_LOOK), exclude_none=True)
    parts = [f"{name} {value}" for name, value in own.items() if value is not False]
    parts += [layer.style] * (layer.style != "surface")
    parts += [f"opacity {number(layer.opacity)}"] * (layer.opacity < 1)
    parts += [f"coloured by {quoted(layer.coloring.field)}"] * bool(layer.color_by)
    parts += ["hidden"] * (not layer.visible) + ["the last one spoken of"] * is_focus
    if layer.kind == "module" and layer.program.parameters:
        values = {k: v for k, v in layer.program.parameters.items() if not own.get(k)}
        parts.append(f"parameters {clipped(in_words(values), 300)}")
    name = f" {quoted(layer.name)}" if layer.name else ""
    return f"Layer {layer.id}: {layer.noun}{name} of {quoted(layer.data.field)}; {', '.join(parts)}"


def _of_table(figure: Any, workspace: Workspace) -> tuple[str, dict[str, str]]:
    from ocula.analysis.tables import data_after

    data = data_after(workspace, figure.source, figure.sheet, figure.intent.steps)
    head = f"A table of {len(data):,} rows. Columns:"
    return head, {
        name: f"{quoted(name)}: {', '.join(_of_column(data, name))}" for name in data.types
    }


def _of_column(data: "Data", name: str) -> Iterator[str]:
    cells, kind = data[name], data.types[name]
    yield kind
    if _PERSONAL.search(name):
        return
    if data.distinct(name) <= _MOST_LEVELS and kind != "date":
        levels = data.levels(name)
        yield " ".join(map(quoted if kind == "text" else str, levels))
    elif kind == "number":
        yield span(float(cells.min()), float(cells.max()))
    elif kind == "text":
        yield f"{data.distinct(name):,} values such as {quoted(cells.dropna().iloc[0])}"
    if missing := int(cells.isna().sum()):
        yield f"{missing:,} missing"
