import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pytest

import assay

SCHEMA = assay.compile({"type": ["object", "integer"], "required": ["id"], "maximum": 12})
ROWS = [
    ('{"id": 1}', "valid"),
    ("12", "valid"),  # which must not run on into the next row
    ("34", "invalid"),
    ("", "malformed"),
    ('{"name": "a text of more than twelve bytes"}', "invalid"),
    (None, "malformed"),
    ('{"id": 1', "malformed"),
    ("}", "malformed"),
    ("[" * 2000 + "]" * 2000, "undecided"),
    ('{"id": "é", "more": 1e400}', "valid"),
] * 3
TEXTS, OUTCOMES = map(list, zip(*ROWS, strict=True))


@pytest.mark.parametrize(
    "kind",
    [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view()],
)
@pytest.mark.parametrize("start", [0, 3, 11, len(ROWS)])
def test_each_layout(kind, start):
    column = pa.array(TEXTS, kind)[start:]
    assert pa.array(SCHEMA.check_arrow(column)).to_pylist() == OUTCOMES[start:]
    chunks = pa.chunked_array([column[:2], column[:0], column[2:]], kind)
    assert pa.array(SCHEMA.check_arrow(chunks)).to_pylist() == OUTCOMES[start:]


def test_errors():
    outcomes, errors = map(pa.array, SCHEMA.check_arrow(pa.array(TEXTS), errors=True))
    errors.validate(full=True)
    assert outcomes.to_pylist() == OUTCOMES
    for outcome, text in zip(OUTCOMES, errors.to_pylist(), strict=True):
        assert text is None if outcome == "valid" else json.loads(text)[0]["message"]
    assert json.loads(errors[4].as_py())[0]["property"] == "id"


def test_bytes_that_are_not_text():
    _, errors = SCHEMA.check_arrow(pa.array([b'"\xff"', b"\xfe", b"tr\xc3"]), errors=True)
    pa.array(errors).validate(full=True)


def test_a_column_of_nulls():
    assert pa.array(SCHEMA.check_arrow(pa.nulls(2))).to_pylist() == ["malformed"] * 2


@pytest.mark.parametrize(
    "column", [["{}"], pa.array([1]), pa.array(["{}"]).dictionary_encode(), pa.table({"a": ["{}"]})]
)
def test_other_things_are_refused(column):
    with pytest.raises(TypeError, match="check_arrow takes"):
        SCHEMA.check_arrow(column)


def test_polars():
    assert pl.Series(SCHEMA.check_arrow(pl.Series(TEXTS))).to_list() == OUTCOMES


def test_duckdb():
    database = duckdb.connect()
    database.register("export", pa.table({"body": TEXTS}))
    database.create_function(
        "outcome",
        lambda texts: pa.array(SCHEMA.check_arrow(texts)),
        ["VARCHAR"],
        "VARCHAR",
        type="arrow",
        null_handling="special",
    )
    assert [row[0] for row in database.sql("SELECT outcome(body) FROM export").fetchall()] == OUTCOMES


def test_the_spark_example(tmp_path):
    pytest.importorskip("pyspark", reason="scripts/test-python --spark runs this")
    good = [json.dumps({"id": number}) for number in range(30_000)]
    bad = ["{}", '{"id": ', '{"id": "7"}']
    (tmp_path / "schema.json").write_text('{"required": ["id"], "properties": {"id": {"type": "integer"}}}')
    (tmp_path / "rows").mkdir()
    (tmp_path / "rows/1.jsonl").write_text("\n".join(good[:100] + bad[:1]))
    (tmp_path / "rows/2.jsonl").write_text("\r\n".join(bad[1:] + [""] + good[100:]))

    example = Path(__file__).parents[2] / "examples/spark.py"
    local = "--master local[2] --conf spark.ui.enabled=false pyspark-shell"
    settings = {"PYSPARK_PYTHON": sys.executable, "PYSPARK_SUBMIT_ARGS": local, "SPARK_LOCAL_IP": "127.0.0.1"}
    command = [sys.executable, example, "schema.json", "rows", "out"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | settings, check=True)

    def lines(folder):
        return [line for part in (tmp_path / folder).glob("part-*") for line in part.read_text().splitlines()]

    assert sorted(lines("out/good")) == sorted(good)
    rejected = {row["value"]: row["outcome"] for row in map(json.loads, lines("out/bad"))}
    assert rejected == dict(zip(bad, ["invalid", "malformed", "invalid"], strict=True))
