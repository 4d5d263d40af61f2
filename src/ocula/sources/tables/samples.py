"""Tables for a first run. Importing this does not load pandas."""

from pathlib import Path

TABLE_SAMPLES = {
    "deseq2": "Synthetic differential expression results, as DESeq2 writes them",
    "expression": "A synthetic expression matrix (log2 counts per million), genes by samples",
    "samples": "The synthetic sample sheet of the expression matrix",
    "enrichment": "Synthetic Gene Ontology enrichment results",
    "gwas": "Synthetic summary statistics of a genome-wide association study",
    "patients": "A synthetic cancer trial: survival, stage, treatment and marker expression",
    "timecourse": "Synthetic tumour growth in mice under three treatments",
    "hazards": "Synthetic hazard ratios by subgroup, for a forest plot",
    "gene_sets": "Three synthetic gene lists that overlap, for a Venn diagram",
}


def write_sample(name: str, path: Path) -> None:
    """Write one of `TABLE_SAMPLES` as CSV, the same every time."""
    from ocula.sources.tables.synthetic import make

    make(name).to_csv(
        path, index=False, na_rep="NA", float_format="%.6g", lineterminator="\n", encoding="utf-8"
    )
