"""Splits JSON Lines into good and bad rows on Spark: spark-submit spark.py SCHEMA INPUT OUTPUT."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark.sql import SparkSession

import assay

schema_file, source, destination = sys.argv[1:]
schema = assay.compile(Path(schema_file).read_bytes())  # Spark pickles it for the workers


def check(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        outcomes, errors = schema.check_arrow(batch["value"], errors=True)
        yield batch.append_column("outcome", pa.array(outcomes)).append_column("errors", pa.array(errors))


spark = SparkSession.builder.appName("assay").getOrCreate()
rows = spark.read.text(source).where(r"value RLIKE '\\S'")  # a blank line is no row
checked = rows.mapInArrow(check, "value string, outcome string, errors string").persist()
checked.where("outcome = 'valid'").select("value").write.text(f"{destination}/good")
checked.where("outcome != 'valid'").write.json(f"{destination}/bad")
