"""Sheets, reshaping and panels of other tables, followed through to what R plots."""

import pandas as pd
import pytest

from ocula import actions as a
from ocula.errors import Refusal
from ocula.state.figure import call, col

WEIGHTS = {"ring": list("abc"), "spring": [1.5, 2.5, 3.5], "autumn": [2.5, 4.5, 3.0]}


@pytest.fixture
def workbook(sketch, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"ring": list("cba"), "farm": list("NNS")}).to_excel(
            book, sheet_name="Birds", index=False
        )
        pd.DataFrame(WEIGHTS).to_excel(book, sheet_name="Weights 2024", index=False)
    plot = sketch(WEIGHTS)
    plot.figure = plot.figure.but(source=str(tmp_path / "book.xlsx"))
    return plot


def test_a_sheet_is_chosen_and_joined_to_another(workbook):
    workbook.do(a.ChooseSheet(name="weights"), a.JoinTable(sheet="1"))
    plotted = workbook.do(a.PlotBar(x="farm", y="spring")).in_r("plotted")
    assert dict(zip(plotted["farm"], plotted["mean"], strict=True)) == {"N": 3, "S": 1.5}
    with pytest.raises(Refusal, match="There are: Birds and Weights 2024"):
        workbook.do(a.ChooseSheet(name="Eggs"))


def test_panels_of_two_tables_are_changed_one_at_a_time(workbook):
    workbook.do(a.PlotBar(x="farm"), a.AddPanel(table="table.csv"), a.PlotBar(x="ring", y="autumn"))
    workbook.do(a.SelectPanel(letter="a"), a.FilterRows(values=["N"]), a.ArrangePanels(columns=1))
    first, second = workbook.in_r("plotted_a", "plotted_b")
    assert (first["count"].tolist(), second["autumn"].tolist()) == ([2], WEIGHTS["autumn"])
    assert workbook.figure.grid == (1, 2)
    assert workbook.do(a.RemovePanel(letter="A")).figure.intent.mapping["y"] == "autumn"


def test_pivoting_there_and_back_loses_nothing(sketch):
    plot = sketch(WEIGHTS, a.PivotLonger(names_to="season", values_to="mass"))
    plot.do(a.PivotWider(names_from="season", values_from="mass"))
    assert plot.do(a.PlotScatter(x="spring", y="autumn")).in_r("plotted").to_dict("list") == WEIGHTS


def test_filters_are_taken_back_by_column(sketch):
    plot = sketch(WEIGHTS, a.FilterRows(where=call(">", col("spring"), 2)))
    plot.do(a.FilterRows(where=call("<", col("autumn"), 4)), a.PlotBar(x="ring", y="spring"))
    assert plot.do(a.ClearSteps(column="spring")).in_r("plotted")["ring"].tolist() == ["a", "c"]
