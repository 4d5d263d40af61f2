"""What an exploration found: keeping it in the scene, and going back to it."""

from functools import partial
from typing import Any

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction
from ocula.analysis.measuring.tables import flattened, write_table
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.finding import Finding
from ocula.state.scene import Camera, Scene
from ocula.wording import plural


class KeepFindings(SceneAction):
    """End an exploration, and keep its findings for later turns. The explorer applies this."""

    examples = ("find anything unusual",)

    findings: tuple[Finding, ...]
    summary: str
    steps: int
    stopped: str
    warnings: tuple[str, ...] = ()
    covers: int = Field(default=0, ge=0)
    """How many actions the exploration took."""

    @property
    def parameters(self) -> dict[str, Any]:
        """With each layer's kind, which is never given and is needed to read it back."""
        return self.model_dump(mode="json")

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return False

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        values, files = _listed(self.findings)
        values |= {"steps": self.steps, "stopped": self.stopped}
        after = scene.but(findings=self.findings)
        return Outcome(after, self.summary, self.warnings, values, files, covers=self.covers)


class ShowFinding(SceneAction):
    """Go to one finding of the last exploration, and give its numbers. Bare, list them all."""

    examples = ("zoom in on the second finding", "what did you find?")

    number: int | None = None
    """From 1; -1 is the last."""
    draw: bool = True
    """Whether the picture goes there too."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return bool(scene.findings)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        count = len(scene.findings)
        if not count:
            raise Refusal('There are no findings; "find anything unusual" starts an exploration.')
        if self.number is None:
            values, files = _listed(scene.findings)
            return Outcome(scene, numbered(scene.findings), values=values, files=files)
        number = count if self.number == -1 else self.number
        if not 1 <= number <= count:
            raise Refusal(f"The exploration has {plural(count, 'finding')}.")
        finding = scene.findings[number - 1]
        says = f"Finding {number}: {finding.text}"
        if self.draw:
            says += ' The data is cropped to it; "remove the crop" shows all again.' * bool(
                finding.data.region
            )
            scene = viewing(finding, scene)
        return Outcome(scene, says, values=as_json(finding) | finding.measurements)


def viewing(finding: Finding, scene: Scene) -> Scene:
    camera = Camera(vertical=scene.camera.vertical, front=scene.camera.front)
    return scene.but(
        data=finding.data, layers=finding.layers, focus=[one.id for one in finding.layers[-1:]],
        stand_ins=(), clips=(), camera=camera, budget=scene.budget.usual,
    )  # fmt: skip


def numbered(findings: tuple[Finding, ...]) -> str:
    return "\n".join(f"  {number}. {one.text}" for number, one in enumerate(findings, start=1))


def as_json(finding: Finding) -> dict[str, Any]:
    found = finding.model_dump(mode="json", exclude={"data", "layers", "path"}, exclude_none=True)
    path = [{"time": time, "position": list(place)} for time, place in finding.path]
    return found | {"time": finding.data.time} | ({"path": path} if path else {})


def _listed(findings: tuple[Finding, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
    listed = [*map(as_json, findings)]
    rows = [
        flattened({"finding": number} | one | one["measurements"])
        for number, one in enumerate(listed, start=1)
    ]
    for row in rows:
        del row["measurements"]
    files = {"findings_table": partial(write_table, "findings", rows)} if rows else {}
    return {"findings": listed}, files
