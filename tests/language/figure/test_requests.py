"""Requests by kind. Each must give what it expects, and change nothing else."""

import pytest

BOX = "box plot of EGFR by stage → "
SCATTER = "scatter plot of EGFR against KRAS → "
VOLCANO = "volcano plot → "
LINE = "line plot of tumour volume over day by treatment → "


def plot(kind, x=None, y=None, **more):
    return {"plot": kind, **({"x": x} if x else {}), **({"y": y} if y else {}), **more}


CASES = {
    "naming a plot": [
        ("patients", "EGFR by stage as a violin plot", plot("violin", "stage", "EGFR_expr")),
        ("patients", "scater plot of EGFR vs KRAS", plot("scatter", "KRAS_expr", "EGFR_expr")),
        ("patients", "how does KRAS vary with age", plot("scatter", "age", "KRAS_expr")),
        ("patients", "age histogram with 12 bins", plot("histogram", "age", bins=12)),
        ("patients", "survival by treatment", plot("survival", color="treatment")),
        ("patients", BOX + "make it a violin", plot("violin", "stage", "EGFR_expr")),
        ("deseq2", "plot this", plot("volcano")),
        ("expression", "heatmap of the 20 most variable genes", plot("heatmap", "*", "*", top=20)),
    ],
    "rows": [
        ("patients", BOX + "only patients over 60", {"rows": "age > 60"}),
        ("patients", BOX + "patients under 45 or over 70", {"rows": "age < 45 or age > 70"}),
        ("patients", BOX + "anything but stage II", {"rows": "stage != 'II'"}),
        ("patients", BOX + "remove everything except stage II", {"rows": "stage == 'II'"}),
        (
            "patients",
            BOX + "drop responders over 60",
            {"rows": "response != 'Responder' or age <= 60"},
        ),
        ("patients", BOX + "drop stage IV", {"rows": "stage != 'IV'"}),
        ("patients", BOX + "stages II to IV only", {"rows": "stage != 'I'"}),
        ("patients", BOX + "stage III or higher", {"rows": "stage in ['III', 'IV']"}),
        ("patients", BOX + "only responders → use all the data again", {"rows": "all"}),
        ("deseq2", VOLCANO + "keep baseMean > 100", {"rows": "baseMean > 100"}),
    ],
    "new columns": [
        (
            "patients",
            "Create a column 'band': 'Young' (age < 50) and 'Old' (age >= 50). Then draw a box"
            " plot of TP53 for each band.",
            plot("box", {"Young": "age < 50", "Old": "age >= 50"}, "TP53_expr"),
        ),
        ("patients", "histogram of EGFR / KRAS", plot("histogram", "=EGFR_expr / KRAS_expr")),
    ],
    "one column for another": [
        ("patients", BOX + "use KRAS instead", {"y": "KRAS_expr"}),
        ("patients", BOX + "swap stage for treatment", {"x": "treatment"}),
        ("patients", SCATTER + "replace KRAS with TP53", {"x": "TP53_expr"}),
    ],
    "looks": [
        ("patients", SCATTER + "red triangles", {"marks.color": "red", "marks.shape": "triangle"}),
        ("patients", SCATTER + "no legend or grid", {"legend": "none", "grid": "none"}),
        (
            "patients",
            SCATTER + "log y axis from 1 to 20",
            {"y_transform": "log10", "y_low": 1, "y_high": 20},
        ),
        ("patients", BOX + "reverse the x axis", {"order": ["IV", "III", "II", "I"]}),
        ("patients", BOX + "title: Red points, by stage", {"title": "Red points, by stage"}),
        (
            "deseq2",
            VOLCANO + "legend at the bottom, 89 mm wide",
            {"legend": "bottom", "width_mm": 89},
        ),
        ("deseq2", VOLCANO + "up red, down green", {"colors": {"Up": "red", "Down": "green"}}),
    ],
    "overlays": [
        (
            "deseq2",
            VOLCANO + "label the top 5 up and down genes",
            {"labels.top": 5, "labels.direction": "each"},
        ),
        ("deseq2", VOLCANO + "set the FDR to 10%", {"p_threshold": 0.1}),
        ("deseq2", VOLCANO + "fold change cutoff of 4", {"effect_threshold": 2}),
        ("patients", BOX + "compare every stage with stage I", {"brackets.reference": "I"}),
        (
            "patients",
            SCATTER + "a vertical line at 8 and a horizontal one at 9",
            {"reference_lines.at": ["x=8", "y=9"]},
        ),
        ("timecourse", LINE + "SD error bars", {"error_bars.kind": "sd"}),
    ],
    "long requests": [
        (
            "patients",
            "Since the ages are skewed, apply a log transformation to the x-axis. Create a"
            " histogram of age.",
            plot("histogram", "age", x_transform="log10"),
        ),
        (
            "patients",
            "Do responders differ? A grouped bar chart of the mean EGFR. The x-axis lists the"
            " stages, and within each there is one bar per response.",
            plot("bar", "stage", "EGFR_expr", color="response", layout="grouped"),
        ),
        (
            "patients",
            "Exclude stage I and patients with EGFR below 6, then draw a violin plot of KRAS.",
            plot("violin", "*", "KRAS_expr", rows="stage != 'I' and EGFR_expr >= 6"),
        ),
        (
            "timecourse",
            "A ridgeline plot of tumour volume. Each ridge represents a day, stacked vertically"
            " with slight overlap.",
            plot("ridgeline", "tumour_volume", "day"),
        ),
    ],
    "how far a word reaches": [
        (
            "patients",
            BOX + "hide the legend and centre the title",
            {"legend": "none", "title_align": "center"},
        ),
        (
            "patients",
            SCATTER + "remove the grid, and smaller points",
            {"grid": "none", "marks.factor": "less"},
        ),
        (
            "patients",
            BOX + "facet by sex → also facet by response",
            {"facets": ["sex", "response"]},
        ),
        ("patients", BOX + "log y axis → undo the log scale", {"y_transform": "linear"}),
    ],
    "panels and going back": [
        (
            "patients",
            BOX + "add a panel with a histogram of age",
            {"panels": [{}, plot("histogram", "age")]},
        ),
        ("patients", BOX + "facet by treatment → undo", {"facets": None}),
    ],
}

DECLINED = [
    ("patients", "box plot of PTEN by stage"),
    ("patients", "radar chart of EGFR by stage"),
    ("patients", "volcano plot"),
    ("patients", "plot the cumulative distribution of age"),
    ("patients", BOX + "colour by hospital"),
    ("patients", BOX + "only stage V"),
    ("patients", SCATTER + "add a trend line for the responders"),
    ("patients", SCATTER + "x axis from 3 to banana"),
    ("patients", SCATTER + "make the title red"),
    ("patients", SCATTER + "remove the outliers"),
    ("patients", BOX + "are stage III tumours larger?"),
    ("patients", BOX + "adjust for age"),
    ("patients", BOX + "use the classic theme and the dark theme"),
    ("patients", "box plot of EGFR by age group"),
    ("deseq2", "PCA of the samples"),
    ("deseq2", "histogram of counts"),
    ("timecourse", "change from baseline by treatment"),
]


@pytest.fixture
def verdict(scorer, tables, workspace):
    def verdict(table, turns, expect):
        *setup, request = turns.split(" → ")
        case = {"data": f"{table}.csv", "setup": setup, "request": request, "expect": expect}
        return scorer.score(case, tables, workspace, run=False)

    return verdict


@pytest.mark.parametrize(
    ("table", "turns", "expect"),
    [pytest.param(*case, id=f"{kind}: {case[1]}") for kind in CASES for case in CASES[kind]],
)
def test_a_request_gives_what_it_asks_for(verdict, table, turns, expect):
    assert verdict(table, turns, expect) == ("right", "")


@pytest.mark.parametrize(("table", "turns"), DECLINED)
def test_what_cannot_be_done_is_not_done(ask, table, turns):
    draft = ask(table, *turns.split(" → "))
    assert draft.status != "done"
    assert draft.unused
    assert draft.objections


def test_the_judge_notices_a_change_that_was_not_asked_for(verdict):
    outcome, why = verdict("patients", BOX + "log y axis, no legend", {"y_transform": "log10"})
    assert (outcome, why) == ("wrong", "legend became 'none' unasked")


def test_a_question_is_answered_from_the_rows(ask, tables):
    import pandas as pd

    patients = pd.read_csv(tables / "patients.csv")
    draft = ask("patients", "how many responders are over 60?")
    expected = len(patients.query("response == 'Responder' and age > 60"))
    assert draft.outcomes[0].values["count"] == expected


def test_a_missing_column_is_named_with_those_that_there_are(ask):
    draft = ask("patients", "histogram of weight")
    assert not draft.state.layers
    assert "weight" in draft.apology
    assert "EGFR_expr" in draft.apology


def test_a_near_miss_is_stated(ask):
    assert "Took “FDR” to mean padj." in ask("deseq2", "histogram of FDR").notes


def test_a_sample_sheet_in_a_panel_s_words_is_joined(ask):
    words = "a figure: (a) PCA coloured by condition from samples.csv (b) correlation heatmap"
    draft = ask("expression", words)
    assert draft.status == "done", draft.apology
    assert [panel.intent.recipe.kind for panel in draft.state.panels] == ["pca", "correlation"]


@pytest.mark.parametrize(
    ("words", "table"),
    [("a histogram of the p-values", "deseq2.csv"), ("a histogram of Count", "enrichment.csv")],
)
def test_a_new_panel_is_of_the_first_table_that_has_its_columns(ask, words, table):
    second = "add a panel with a dot plot of enrichment.csv"
    draft = ask("deseq2", "volcano plot", second, f"add a panel with {words}")
    assert draft.state.source.endswith(table) and table in draft.outcomes[0].says


@pytest.mark.parametrize(
    ("words", "width"),
    [
        ("size it for Nature, double column", 183),
        ("Cell single column", 85),
        ("double column", 183),
    ],
)
def test_a_journal_s_columns_have_its_widths(ask, words, width):
    assert ask("deseq2", "volcano plot", words).state.page.width == width
