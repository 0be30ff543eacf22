"""Times the Python package beside jsonschema, fastjsonschema and json.loads."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import fastjsonschema
import jsonschema
import pyarrow as pa
from referencing import Registry

import assay

Times = dict[str, float]  # nanoseconds for a document, by the name of the call

# Each column divides the time of one call by that of another.
COLUMNS = [
    ("jsonschema", "is_valid", "at least 350"),
    ("fastjsonschema", "is_valid", "at least 18"),
    ("json.loads", "is_valid_json", "at least 6"),
    ("check_arrow", "C++", "at most 1.2"),
    ("iter_errors", "errors", "at least 2"),
]
MOST_FOR_JSONSCHEMA = 100  # documents, spread evenly, since it takes seconds for a whole corpus


def best_time(one_pass: Callable[[], object], documents: int) -> float:
    """The best pass in a twentieth of a second, and of at least two. Other work only ever adds time."""
    times: list[int] = []
    while len(times) < 2 or sum(times) < 50_000_000:
        start = time.perf_counter_ns()
        one_pass()
        times.append(time.perf_counter_ns() - start)
    return min(times) / documents


def time_calls(call: Callable[[Any], object], documents: Sequence[object]) -> float:
    def one_pass() -> None:
        for document in documents:
            call(document)

    return best_time(one_pass, len(documents))


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text().split("\n") if line.strip()] if path.exists() else []


def time_jsonschema(schema: assay.Schema, source: Any, values: list[Any], invalid: list[Any]) -> Times:
    """It gets a sample, and its time is scaled by what assay takes on all documents against that sample."""
    peer = jsonschema.validators.validator_for(source)(source, registry=Registry())
    sample = values[:: -(-len(values) // MOST_FOR_JSONSCHEMA)]
    if not all(map(peer.is_valid, sample)):
        raise ValueError("it rejects a valid document")
    scale = time_calls(schema.is_valid, values) / time_calls(schema.is_valid, sample)
    times = {"jsonschema": scale * time_calls(peer.is_valid, sample)}
    if invalid:
        times["iter_errors"] = time_calls(lambda value: [e.message for e in peer.iter_errors(value)], invalid)
    return times


def time_fastjsonschema(source: Any, values: list[Any]) -> Times:
    def refuse(uri: str) -> None:
        raise ValueError(f"it would download {uri}")

    if "2019-09" in source.get("$schema", "") or "2020-12" in source.get("$schema", ""):
        raise ValueError("it does not know this dialect")
    handlers = {"http": refuse, "https": refuse}
    peer = fastjsonschema.compile(source, handlers=handlers, use_default=False, use_formats=False)
    return {"fastjsonschema": time_calls(peer, values)}


def time_corpus(folder: Path) -> Times:
    text = (folder / "schema.json").read_text()
    schema = assay.compile(text, formats="annotate")
    texts = read_lines(folder / "instances.jsonl")
    values = [json.loads(line) for line in texts]
    invalid = [json.loads(line) for line in read_lines(folder / "invalid.jsonl")[:20]]
    column = pa.array(texts)
    right = all(map(schema.is_valid, values)) and all(map(schema.is_valid_json, texts))
    if not right or not all(map(schema.errors, invalid)):
        sys.exit(f"{folder.name}: assay gave a wrong answer")
    if set(pa.array(schema.check_arrow(column)).to_pylist()) != {"valid"}:
        sys.exit(f"{folder.name}: check_arrow gave a wrong answer")

    times = {
        "is_valid": time_calls(schema.is_valid, values),
        "is_valid_json": time_calls(schema.is_valid_json, texts),
        "json.loads": time_calls(json.loads, texts),
        "check_arrow": best_time(lambda: schema.check_arrow(column), len(texts)),
    }
    if invalid:
        times["errors"] = time_calls(lambda value: [error.message for error in schema.errors(value)], invalid)
    peers: dict[str, Callable[[], Times]] = {
        "jsonschema": lambda: time_jsonschema(schema, json.loads(text), values, invalid),
        "fastjsonschema": lambda: time_fastjsonschema(json.loads(text), values),
    }
    for name, time_peer in peers.items():
        try:
            times |= time_peer()
        except Exception as failure:  # a peer may raise anything
            print(f"{folder.name}: {name} is left out: {ascii(str(failure)[:80])}", file=sys.stderr)
    return times


def time_in_cpp(bench: Path, corpora: list[Path], work: Path) -> dict[str, float]:
    """Also has assay-bench write each corpus with invalid documents into `work`."""
    results = work / "times.json"
    selection = "^corpus/.*/text$" if corpora else "^sample/.*/text$"
    command: list[str | Path] = [bench, "--filter", selection, "--json", results, "--write", work, *corpora]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return {
        name.removesuffix("/text"): ns for name, ns in json.loads(results.read_text())["nanoseconds"].items()
    }


def print_table(rows: dict[str, Times]) -> None:
    def line(*cells: str) -> None:
        print("| " + " | ".join(cells) + " |")

    def ratios(over: str, under: str, among: list[Times]) -> str:
        figures = [times[over] / times[under] for times in among if over in times]
        return f"{geometric_mean(figures):.2f}" if figures else ""

    line("", "is_valid, ns", *(f"{over} / {under}" for over, under, _ in COLUMNS))
    line("---", *["--:"] * (1 + len(COLUMNS)))
    for name, among in [
        *((name, [times]) for name, times in rows.items()),
        ("geometric mean", [*rows.values()]),
    ]:
        nanoseconds = geometric_mean(times["is_valid"] for times in among)
        line(name, f"{nanoseconds:.0f}", *(ratios(over, under, among) for over, under, _ in COLUMNS))
    line("target", "", *(target for _, _, target in COLUMNS))


def main() -> None:
    parser = argparse.ArgumentParser(prog="compare-python", description=__doc__)
    parser.add_argument("--assay-bench", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument(
        "corpora", type=Path, nargs="*", help="folders of corpora; by default, generated samples"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        in_cpp = time_in_cpp(arguments.assay_bench, arguments.corpora, Path(work))
        print_table({name: time_corpus(Path(work, name)) | {"C++": ns} for name, ns in in_cpp.items()})


if __name__ == "__main__":
    main()
