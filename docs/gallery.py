"""Rebuilds gallery.md and its pictures: python docs/gallery.py"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import ocula

DOCS = Path(__file__).parent
WIDTH = 720

INTRODUCTION = """\
# Gallery

One request for each kind of figure, made with no model. The tables are synthetic and come with
Ocula, so each command runs as it stands. Any of these figures can be changed by a further request.
`python docs/gallery.py` rebuilds this page.
"""

ENTRIES = [
    (
        "Scatter",
        "patients",
        "scatter plot of EGFR against KRAS coloured by response, with a regression line",
    ),
    ("Line", "timecourse", "tumour volume over day for each treatment, with SEM ribbons"),
    ("Mean with error bars", "patients", "mean EGFR by stage with 95% confidence intervals"),
    ("Grouped bars", "patients", "bar chart of mean TP53 by stage and treatment"),
    (
        "Stacked bars",
        "patients",
        "stacked bar chart of the number of patients by stage, coloured by treatment",
    ),
    (
        "Proportional bars",
        "patients",
        "proportion of responders in each treatment, as stacked bars",
    ),
    (
        "Circular bars",
        "patients",
        "circular bar plot of the 40 patients with the highest EGFR, coloured by response",
    ),
    ("Pie", "patients", "donut chart of stage"),
    ("Histogram", "patients", "histogram of age with 20 bins, and mark the median"),
    ("Density", "patients", "density of BRCA1 for responders and non-responders"),
    ("Box", "patients", "box plot of EGFR by stage, comparing each stage with stage I"),
    ("Violin", "patients", "violin plot of BRCA1 by response, faceted by treatment"),
    ("Raincloud", "patients", "raincloud plot of EGFR by stage"),
    (
        "Strip",
        "timecourse",
        "strip plot of tumour volume by treatment on the last day, with the mean",
    ),
    ("Ridgeline", "timecourse", "ridgeline plot of tumour volume for each day, viridis palette"),
    (
        "Clustered heatmap",
        "expression",
        "join the sample sheet, then a heatmap of the 30 most variable genes annotated by"
        " condition",
    ),
    ("Correlation", "patients", "Spearman correlation matrix of age, EGFR, KRAS, TP53 and BRCA1"),
    (
        "PCA",
        "expression",
        "join the sample sheet, then PCA with colour by condition and shape by batch",
    ),
    ("Volcano", "deseq2", "volcano plot, label the top 5 up and down genes"),
    ("MA", "deseq2", "MA plot at FDR < 0.01"),
    ("Enrichment", "enrichment", "dot plot of the 12 most significant terms"),
    ("Manhattan", "gwas", "Manhattan plot with a suggestive line at 1e-5, label the top 3 SNPs"),
    ("QQ", "gwas", "QQ plot of the p-values"),
    ("Kaplan–Meier", "patients", "Kaplan-Meier curves by treatment"),
    ("Forest", "hazards", "forest plot of the hazard ratios"),
    ("Venn", "gene_sets", "Venn diagram of the three sets"),
    ("Panels", "patients", "A: box plot of EGFR by response. B: scatter plot of EGFR against age"),
]


def draw(table: str, request: str, picture: Path) -> None:
    study = ocula.open(f"sample:{table}")
    turn = study.ask(request)
    if turn.status != "done":
        sys.exit(f"“{request}” was {turn.status}: {turn.reply}")
    with Image.open(study.save(picture)) as full:
        small = full.convert("RGB")
    small.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    small.quantize(256, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)


def main() -> None:
    (DOCS / "gallery").mkdir(exist_ok=True)
    sections = [INTRODUCTION]
    with TemporaryDirectory() as home:
        os.environ["OCULA_HOME"] = home
        for title, table, request in ENTRIES:
            picture = f"gallery/{title.lower().replace(' ', '-').replace('–', '-')}.png"
            draw(table, request, DOCS / picture)
            command = f'ocula ask sample:{table} "{request}"'
            sections.append(f"## {title}\n\n```sh\n{command}\n```\n\n![{title}]({picture})\n")
    (DOCS / "gallery.md").write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
