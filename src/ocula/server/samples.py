"""The samples that the start page offers, each with requests to try."""

from pathlib import Path

from ocula.server.places import API
from ocula.server.schemas.start import Sample
from ocula.sources.names import stem_of
from ocula.sources.samples import SAMPLES, sample_note
from ocula.sources.tables.samples import TABLE_SAMPLES

THUMBNAILS = Path(__file__).with_name("thumbnails")
"""`python docs/thumbnails.py` draws them."""
EXAMPLES = {
    "frog": ["show the skeleton and the organs", "show the heart in red", "list the labels"],
    "head": ["show the skull", "three orthogonal slices", "volume render it"],
    "vortex": ["streamlines coloured by pressure", "isosurface of temperature"],
    "cells": ["isosurface of the nuclei in cyan, with a slice of the membranes", "show the nuclei"],
    "ocean": ["show the temperature", "what is the mean?", "animate it over time"],
    "deseq2": ["volcano plot with the top 10 genes labelled", "MA plot"],
    "expression": ["clustered heatmap of the 30 most variable genes", "PCA of the samples"],
    "patients": ["Kaplan-Meier curves by treatment", "violin plot of age by stage"],
    "gwas": ["Manhattan plot", "QQ plot"],
    "enrichment": ["enrichment dot plot"],
    "timecourse": ["mean tumour volume by day and treatment"],
    "hazards": ["forest plot"],
    "gene_sets": ["Venn diagram"],
}


def samples() -> list[Sample]:
    return [
        Sample(
            name=name,
            source=f"sample:{name}",
            kind="figure" if name in TABLE_SAMPLES else "scene",
            summary=SAMPLES[name],
            thumbnail=f"{API}/samples/{name}/thumbnail",
            examples=examples,
        )
        for name, examples in EXAMPLES.items()
    ]


def examples_for(source: str) -> list[str]:
    """Empty for anything but a sample."""
    path = Path(source)
    return EXAMPLES.get(stem_of(path), []) if sample_note(path) else []
