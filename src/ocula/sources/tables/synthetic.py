"""Made-up tables with the shape and the statistics of real ones. No value is a finding."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import ndtr

Floats = NDArray[np.float64]

_INDUCED = (
    "CXCL10 CXCL9 GBP1 GBP5 IDO1 STAT1 IRF1 CD274 ISG15 IFIT1 IFIT3 MX1 OAS1 SOCS1 TAP1 PSMB9 "
    "CIITA ICAM1 IL6 TNF"
)
_REPRESSED = "MKI67 TOP2A CCNB1 CDK1 MYC PLK1 AURKA E2F1 CD163 MRC1 PPARG FASN SCD HMGCR LDLR"
_STEADY = "ACTB GAPDH TP53 EGFR KRAS BRCA1 PTEN TUBB RPLP0 HPRT1"
# GRCh38, chromosomes 1 to 22.
_MEGABASES = (
    248, 242, 198, 190, 182, 171, 159, 145, 138, 134, 135, 133, 114, 107, 102, 90, 83, 80, 59, 64,
    47, 51,
)  # fmt: skip
_TERMS = {
    "BP": (
        "response to type II interferon",
        "defense response to virus",
        "antigen processing and presentation",
        "cytokine-mediated signaling pathway",
        "inflammatory response",
        "T cell activation",
        "leukocyte migration",
        "positive regulation of canonical NF-kappaB signal transduction",
        "chromosome segregation",
        "cholesterol biosynthetic process",
        "apoptotic process",
        "autophagy",
    ),
    "CC": (
        "MHC protein complex",
        "external side of plasma membrane",
        "proteasome complex",
        "phagocytic vesicle",
        "kinetochore",
        "lysosomal membrane",
    ),
    "MF": (
        "chemokine activity",
        "peptide antigen binding",
        "cytokine receptor binding",
        "double-stranded RNA binding",
        "GTPase activity",
        "microtubule binding",
    ),
}


def make(name: str) -> pd.DataFrame:
    return _MAKERS[name](np.random.default_rng(list(name.encode())))


def _genes(rng: Generator, count: int, changed: float) -> tuple[list[str], Floats, int]:
    """Names, true log2 fold changes, and how many of the first have real names."""
    up, down, steady = _INDUCED.split(), _REPRESSED.split(), _STEADY.split()
    names = up + down + steady
    rest = count - len(names)
    effects = [
        rng.uniform(2.5, 6, len(up)),
        -rng.uniform(2, 4.5, len(down)),
        np.zeros(len(steady)),
        rng.normal(0, 1.2, rest) * (rng.random(rest) < changed),
    ]
    return names + [f"SYN{n:04}" for n in range(1, rest + 1)], np.concatenate(effects), len(names)


def _two_sided(z: Floats) -> Floats:
    return np.asarray(2 * ndtr(-np.abs(z)))


def _adjusted(p: Floats) -> Floats:
    from scipy.stats import false_discovery_control

    return np.asarray(false_discovery_control(p))


def _deseq2(rng: Generator) -> pd.DataFrame:
    genes, effect, known = _genes(rng, 6000, changed=0.2)
    mean = rng.lognormal(4.8, 2, len(genes))
    mean[:known] = rng.lognormal(7.5, 0.8, known)
    error = np.sqrt(0.05 + 2.5 / (mean + 1)) * rng.lognormal(0, 0.15, len(genes))
    change = rng.normal(effect, error)
    p = _two_sided(change / error)
    # DESeq2 gives no adjusted p to genes with too few reads to test.
    adjusted = np.full(len(genes), np.nan)
    adjusted[mean > 5] = _adjusted(p[mean > 5])
    columns = {"baseMean": mean, "log2FoldChange": change, "lfcSE": error, "stat": change / error}
    table = pd.DataFrame({"gene": genes, **columns, "pvalue": p, "padj": adjusted})
    return table.iloc[rng.permutation(len(table))]


def _samples(_: Generator) -> pd.DataFrame:
    rows = [
        (f"{condition}_{n}", condition, "AB"[n > 3], ("female", "male")[n % 2])
        for condition in ("control", "treated")
        for n in range(1, 7)
    ]
    return pd.DataFrame(rows, columns=["sample", "condition", "batch", "sex"])


def _expression(rng: Generator) -> pd.DataFrame:
    genes, effect, _ = _genes(rng, 500, changed=0.25)
    level, batch = rng.uniform(5, 11, len(genes)), rng.normal(0, 0.35, len(genes))
    columns = {
        row.sample: rng.normal(
            level + 0.7 * effect * (row.condition == "treated") + batch * (row.batch == "B"), 0.35
        ).round(3)
        for row in _samples(rng).itertuples()
    }
    return pd.DataFrame({"gene": genes, **columns})


def _enrichment(rng: Generator) -> pd.DataFrame:
    from scipy.stats import hypergeom

    universe, chosen = 18000, 420
    table = pd.DataFrame(
        [(ontology, term) for ontology, terms in _TERMS.items() for term in terms],
        columns=["ONTOLOGY", "Description"],
    )
    size = rng.integers(60, 480, len(table))
    fold = 1.5 + 5.5 * 0.8 ** table.groupby("ONTOLOGY").cumcount().to_numpy()
    count = rng.binomial(size, fold * chosen / universe).clip(min=2)
    p = hypergeom.sf(count - 1, universe, size, chosen)
    table["GeneRatio"] = [f"{hits}/{chosen}" for hits in count]
    table["BgRatio"] = [f"{genes}/{universe}" for genes in size]
    table["pvalue"], table["p.adjust"], table["Count"] = p, _adjusted(p), count
    return table.sort_values("pvalue")


def _gwas(rng: Generator) -> pd.DataFrame:
    peaks = {1: 7.2, 2: 5.9, 6: 10.5, 10: 6.6, 16: 8.4, 19: 5.0}
    parts = []
    for chromosome, length in enumerate(_MEGABASES, start=1):
        position = rng.uniform(0.1, length, 5 * length)
        z = rng.normal(size=len(position))
        if chromosome in peaks:
            offsets = np.append(rng.normal(0, 0.4, 60), 0)
            linked = np.exp(-3 * np.abs(offsets))
            position = np.append(position, rng.uniform(0.2, 0.8) * length + offsets)
            z = np.append(z, rng.normal(peaks[chromosome] * linked, 1 - 0.9 * linked))
        parts.append(pd.DataFrame({"CHR": chromosome, "BP": (position * 1e6).astype(int), "z": z}))
    table = pd.concat(parts).sort_values(["CHR", "BP"])
    z = table.pop("z").to_numpy()
    frequency = rng.uniform(0.05, 0.5, len(table))
    error = 1 / np.sqrt(2 * 20_000 * frequency * (1 - frequency))
    table.insert(0, "SNP", [f"snp{n}" for n in range(1, len(table) + 1)])
    return table.assign(MAF=frequency.round(3), BETA=z * error, SE=error, P=_two_sided(z))


def _patients(rng: Generator) -> pd.DataFrame:
    count = 240
    age = rng.normal(63, 10, count).clip(30, 88).round()
    stage = rng.choice(4, count, p=[0.22, 0.28, 0.3, 0.2])
    sex = rng.choice([1, 2], count)
    treated = rng.permutation(count) % 2
    egfr = rng.normal(7.5 + 0.6 * stage, 1.1)
    risk = 0.45 * stage + 0.02 * (age - 63) - 0.6 * treated + 0.15 * (egfr - 8.4) - 0.3 * (sex - 1)
    death = 62 * (rng.exponential(size=count) / np.exp(risk)) ** (1 / 1.2)
    follow_up = rng.uniform(18, 72, count)
    responds = rng.random(count) < 0.3 + 0.35 * treated - 0.05 * stage
    return pd.DataFrame(
        {
            "patient_id": [f"P{n:03}" for n in range(1, count + 1)],
            "age": age,
            "sex": sex,
            "stage": np.array(["I", "II", "III", "IV"])[stage],
            "treatment": np.where(treated, "Drug", "Placebo"),
            "response": np.where(responds, "Responder", "Non-responder"),
            "time": np.minimum(death, follow_up).clip(min=0.1).round(1),
            "status": (death <= follow_up).astype(int),
            "EGFR_expr": egfr.round(2),
            "KRAS_expr": rng.normal(2.5 + 0.55 * egfr, 0.8).round(2),
            "TP53_expr": rng.normal(9 - 0.4 * stage + 0.7 * responds, 1).round(2),
            "BRCA1_expr": rng.normal(6.5, 1.2, count).round(2),
        }
    )


def _timecourse(rng: Generator) -> pd.DataFrame:
    rows = []
    for group, (treatment, growth) in enumerate(
        {"Vehicle": 0.095, "Low dose": 0.065, "High dose": 0.025}.items()
    ):
        for mouse in range(8 * group + 1, 8 * group + 9):
            start, rate = rng.normal(100, 12), rng.normal(growth, 0.008)
            for day in range(0, 25, 4):
                volume = round(start * np.exp(rate * day + rng.normal(0, 0.07)), 1)
                rows.append((f"M{mouse:02}", treatment, day, volume))
    return pd.DataFrame(rows, columns=["mouse", "treatment", "day", "tumour_volume"])


def _hazards(rng: Generator) -> pd.DataFrame:
    sizes = {
        "All patients": 820, "Age < 65": 468, "Age ≥ 65": 352, "Female": 377, "Male": 443,
        "Stage I–II": 391, "Stage III–IV": 429, "Never smoked": 205, "Ever smoked": 615,
        "EGFR mutant": 148, "EGFR wild type": 672,
    }  # fmt: skip
    n = np.array(list(sizes.values()))
    error = 2 / np.sqrt(0.55 * n)
    # Each pair of subgroups averages to the whole.
    shifts = rng.normal(0, 0.3, len(n) // 2).repeat(2) * np.resize([1, -1], len(n) - 1)
    log_ratio = np.log(0.72) + np.append(0, shifts * (1 - n[1:] / n[0]))
    return pd.DataFrame(
        {
            "subgroup": list(sizes),
            "n": n,
            "HR": np.exp(log_ratio).round(2),
            "lower": np.exp(log_ratio - 1.96 * error).round(2),
            "upper": np.exp(log_ratio + 1.96 * error).round(2),
            "pvalue": _two_sided(log_ratio / error),
        }
    )


def _gene_sets(rng: Generator) -> pd.DataFrame:
    genes, effect, _ = _genes(rng, 900, changed=0.3)
    shared = np.abs(effect).clip(max=1.5)
    rows = [
        (gene, stimulus)
        for stimulus, chance in {"IFNg": 0.16, "LPS": 0.22, "TNF": 0.08}.items()
        for gene in np.array(genes)[rng.random(len(genes)) < chance + 0.4 * shared]
    ]
    return pd.DataFrame(rows, columns=["gene", "set"])


_MAKERS = {
    "deseq2": _deseq2,
    "expression": _expression,
    "samples": _samples,
    "enrichment": _enrichment,
    "gwas": _gwas,
    "patients": _patients,
    "timecourse": _timecourse,
    "hazards": _hazards,
    "gene_sets": _gene_sets,
}
