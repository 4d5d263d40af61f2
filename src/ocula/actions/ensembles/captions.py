"""What the pictures of runs share: their labels, and the range of their values."""

from typing import Any

from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.runs import Run
from ocula.analysis.ensembles.table import field_name
from ocula.state.layers import Range


def extremes(answers: Any) -> Range:
    return float(min(one["min"] for one in answers)), float(max(one["max"] for one in answers))


def label(run: Run, survey: Survey) -> str:
    return survey.runs.when(run) if survey.runs.series else run.name


def caption_of(survey: Survey, field: str, component: int | None) -> str:
    units = survey.runs.fields[field].units
    return field_name(survey.runs, field, component) + f" ({units})" * bool(units)
