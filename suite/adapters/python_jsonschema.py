#!/usr/bin/python3
"""Python's jsonschema behind the protocol of docs/protocol.md."""

import json
import os
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import jsonschema

VALIDATORS = {
    "http://json-schema.org/draft-03/schema#": jsonschema.Draft3Validator,
    "http://json-schema.org/draft-04/schema#": jsonschema.Draft4Validator,
    "http://json-schema.org/draft-06/schema#": jsonschema.Draft6Validator,
    "http://json-schema.org/draft-07/schema#": jsonschema.Draft7Validator,
    "https://json-schema.org/draft/2019-09/schema": jsonschema.Draft201909Validator,
    "https://json-schema.org/draft/2020-12/schema": jsonschema.Draft202012Validator,
}
GREETING = {
    "version": 1,
    "implementation": {
        "language": "python",
        "name": "python-jsonschema",
        "version": version("jsonschema"),
        "dialects": list(VALIDATORS),
        "homepage": "https://python-jsonschema.readthedocs.io/",
        "issues": "https://github.com/python-jsonschema/jsonschema/issues",
        "source": "https://github.com/python-jsonschema/jsonschema",
    },
    "timing": ["compile", "text", "parsed"],
}
Message = dict[str, Any]


class OfflineResolver(jsonschema.RefResolver):  # type: ignore[misc]
    """A reference must lead to the case's registry, never to a file or the network."""

    def resolve_remote(self, uri: str) -> Any:
        raise LookupError(f"{uri} is not in the registry")


def compile_schema(dialect: str, schema: Any, registry: Message) -> Any:
    validator = VALIDATORS[dialect]
    resolver = OfflineResolver.from_schema(schema, id_of=validator.ID_OF, store=registry)
    asserts = os.environ.get("ASSAY_FORMATS") in ("assert", "ajv")
    formats = validator.FORMAT_CHECKER if asserts else None
    return validator(schema, resolver=resolver, format_checker=formats)


def or_error(answer: Callable[..., Message], *arguments: Any) -> Message:
    try:
        return answer(*arguments)
    except Exception as error:  # noqa: BLE001 - whatever the validator raises is its answer
        return {"errored": True, "context": {"message": f"{type(error).__name__}: {error}"}}


def run(dialect: str, request: Message) -> Message:
    if request.get("output") == "annotations":
        return {"skipped": True, "message": "the adapter reports no annotations"}
    case = request["case"]
    validator = compile_schema(dialect, case["schema"], case.get("registry", {}))

    def judge(instance: Any) -> Message:
        return {"valid": validator.is_valid(instance)}

    return {"results": [or_error(judge, test["instance"]) for test in case["tests"]]}


def measure(dialect: str, request: Message) -> Message:
    validator = compile_schema(dialect, json.loads(request["schema"]), {})
    values = [json.loads(text) for text in request["documents"]]
    end = time.perf_counter() + request["milliseconds"] / 1000
    times: list[int] = []
    valid = 0
    while not times or time.perf_counter() < end:
        start = time.perf_counter_ns()
        if request["mode"] == "compile":
            compile_schema(dialect, json.loads(request["schema"]), {})
        else:
            parsed = values if request["mode"] == "parsed" else map(json.loads, request["documents"])
            valid = sum(map(validator.is_valid, parsed))
        times.append(time.perf_counter_ns() - start)
    return {"nanoseconds": min(times), "valid": valid}


def main() -> None:
    dialect = ""
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if request["cmd"] == "stop":
            return
        if request["cmd"] == "start":
            reply = GREETING
        elif request["cmd"] == "dialect":
            dialect = request["dialect"]
            reply = {"ok": dialect in VALIDATORS}
        else:
            answer = run if request["cmd"] == "run" else measure
            reply = {"seq": request["seq"], **or_error(answer, dialect, request)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
