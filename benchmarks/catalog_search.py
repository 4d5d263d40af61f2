"""How often a catalog search has a right dataset in its top three, and how long it takes.

python benchmarks/catalog_search.py LISTINGS_FOLDER [--misses] [--entries 100000]
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

from ocula.catalog import upkeep
from ocula.catalog.database import Catalog
from ocula.catalog.holdings import embed_the_rest
from ocula.catalog.search import search
from ocula.models.embeddings import find_embedder
from ocula.settings import load_settings

QUERIES = Path(__file__).parent / "requests" / "catalog"


def cases_of(name):
    lines = (QUERIES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def score(catalog, embedder, cases):
    """Counts, and a line for each case that is not right in the top three."""
    counts = dict.fromkeys(("answerable", "top 1", "top 3", "unanswerable", "declined"), 0)
    misses = []
    for case in cases:
        results = search(catalog, case["query"], embedder, limit=3).results
        told = [f"{match.entry.name} {match.entry.url or ''}" for match in results]
        right = [any(re.search(pattern, one) for pattern in case["accept"]) for one in told]
        if case["accept"]:
            counts["answerable"] += 1
            counts["top 1"] += any(right[:1])
            counts["top 3"] += any(right)
        else:
            counts["unanswerable"] += 1
            counts["declined"] += not results
        if not (any(right) if case["accept"] else not results):
            found = [f"{match.entry.name[:40]} {match.score:.2f}" for match in results]
            misses.append(f"    {case['query']!r} gave {found}")
    return counts, misses


def time_searches(catalog, embedder, queries):
    """Warm: each query once, in a process that has answered them all before."""
    for query in queries:
        search(catalog, query, embedder)
    times, started_cpu = [], time.process_time()
    for query in queries:
        started = time.perf_counter()
        search(catalog, query, embedder)
        times.append(1000 * (time.perf_counter() - started))
    cpu = 1000 * (time.process_time() - started_cpu) / len(queries)
    slow = statistics.quantiles(times, n=20)[-1]
    median = statistics.median(times)
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, mean CPU {cpu:.0f} ms"


def time_command(home, query):
    started = time.perf_counter()
    command = [sys.executable, "-m", "ocula", "catalog", "search", query]
    subprocess.run(
        command, env=environ | {"OCULA_HOME": str(home)}, check=True, capture_output=True
    )
    return f"{time.perf_counter() - started:.1f} s"


def enlarge(catalog, embedder, total):
    """With numbered copies of its entries: every word is then as common as in the real ones."""
    real = catalog.first(total)
    copies = [
        replace(entry, name=f"{entry.name} {n}", address=entry.address and f"{entry.address}?{n}")
        for n in range(total - len(real))
        for entry in [real[n % len(real)]]
    ]
    catalog.replace("copies", "copies", copies)
    embed_the_rest(catalog, embedder)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("listings", type=Path, help="a folder of listings, each of which is added")
    parser.add_argument("--queries", nargs="+", default=["tuning", "held_out"])
    parser.add_argument("--misses", action="store_true", help="print each query that was missed")
    parser.add_argument("--entries", type=int, default=100_000, help="the larger size to time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        settings = load_settings(home=home)
        for path in sorted(arguments.listings.iterdir()):
            upkeep.add(str(path), settings)
        catalog, embedder = Catalog(settings.home), find_embedder(settings)
        if embedder is None:
            sys.exit("The embedding model is not installed; run `ocula doctor --install`.")
        methods = {"words and meaning": embedder, "words alone": None}
        for name in arguments.queries:
            for method, model in methods.items():
                counts, misses = score(catalog, model, cases_of(name))
                print(f"{name}, {method}: {counts}", *misses * arguments.misses, sep="\n")
        queries = [case["query"] for name in arguments.queries for case in cases_of(name)]
        real = sum(listing["count"] for listing in catalog.listings())
        for total in sorted({real, max(real, arguments.entries)}):
            if total > real:
                enlarge(catalog, embedder, total)
            for method, model in methods.items():
                print(f"{total:,} entries, {method}: {time_searches(catalog, model, queries)}")
            print(f"{total:,} entries, the whole command: {time_command(home, queries[0])}")


if __name__ == "__main__":
    main()
