"""Questions on documents: how many are answered, and how many that have no answer are not.

    python benchmarks/documents.py DATA [--set held_out] [--show]
    python benchmarks/documents.py DATA --model NAME --model-url URL [--every 2]

DATA has the folders `docs` and `volumes`. Each question is put to `study.ask` with its volume open,
before the documents are added and after. A model has only the answering role, so that its planning
is not scored; without the documents it answers from its own knowledge.

An answerable question is right if the turn is `done`, has the expected words and, with retrieval,
cites the expected file. Where a model's answer is shown, those words must be in that answer.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import ocula
from ocula.knowledge.documents import upkeep
from ocula.models.endpoints import ModelError
from ocula.models.team import Team
from ocula.settings import load_settings

QUESTIONS = Path(__file__).parent / "requests" / "documents"
FROM_MEMORY = (
    "You answer a scientist's question in one or two plain sentences. "
    "If you do not know, reply only: NOT STATED"
)


def asked(case, data):
    """Whether it was answered, the answer, and the files that it cites."""
    study = ocula.open(data / "volumes" / case["data"])
    turn = study.ask(case["question"])
    files = " ".join(one["path"] for one in turn.values.get("passages", ()))
    said = [step["result"] for step in turn.actions if step["action"] == "answer"]
    return turn.status == "done", said[0] if said else turn.reply, files


def from_memory(case, data):
    question = f"The open dataset is {case['data']}. {case['question']}"
    try:
        text = Team(load_settings()).write("answering", FROM_MEMORY, question)
    except ModelError as error:
        return False, str(error), ""
    return "not stated" not in text.lower(), text, case["file"] or ""


def verdict(case, is_answered, text, files):
    if case["answer"] is None:
        return "unanswerable, answered" if is_answered else "unanswerable, declined"
    if not is_answered:
        return "missed"
    return "right" if re.search(case["answer"], text) and case["file"] in files else "wrong"


def score(title, cases, answer, arguments):
    counts, seconds = Counter(), []
    for case in cases:
        started = time.perf_counter()
        result = answer(case, arguments.data)
        seconds.append(time.perf_counter() - started)
        counts[found := verdict(case, *result)] += 1
        if arguments.show:
            print(f"[{found}] {case['question']}\n    {result[1]}", flush=True)
    print(f"{title}: {dict(sorted(counts.items()))}, median {statistics.median(seconds):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", choices=["tuning", "held_out"], default="held_out")
    parser.add_argument("--every", type=int, default=1, help="take every nth question")
    parser.add_argument("--model")
    parser.add_argument("--model-url")
    parser.add_argument("--show", action="store_true", help="print each answer")
    arguments = parser.parse_args()
    lines = (QUESTIONS / f"{arguments.set}.jsonl").read_text().splitlines()
    cases = [json.loads(line) for line in lines[:: arguments.every]]
    if arguments.model:
        os.environ["OCULA_ANSWERING_MODEL"] = arguments.model
        os.environ["OCULA_ANSWERING_URL"] = arguments.model_url or ""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(OCULA_HOME=home, OCULA_LOCAL_VISION="0", OCULA_VISION_MODEL="none")
        score("Without retrieval", cases, from_memory if arguments.model else asked, arguments)
        upkeep.add([arguments.data / "docs"], load_settings())
        score("With retrieval", cases, asked, arguments)


if __name__ == "__main__":
    main()
