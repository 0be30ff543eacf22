import json
from decimal import Decimal
from pathlib import Path

import pytest

import assay

SUITE = Path(__file__).parents[2] / "JSON-Schema-Test-Suite"
DIALECTS = ["draft3", "draft4", "draft6", "draft7", "draft2019-09", "draft2020-12", "v1"]


def read(path):
    return json.loads(path.read_text(), parse_float=Decimal)


@pytest.mark.skipif(not (SUITE / "tests").is_dir(), reason="scripts/fetch-suite gets the official suite")
@pytest.mark.parametrize("folder", DIALECTS)
def test_official_suite(folder):
    remotes = {
        f"http://localhost:1234/{path.relative_to(SUITE / 'remotes')}": path.read_bytes()
        for path in (SUITE / "remotes").rglob("*.json")
    }
    tests = SUITE / "tests" / folder
    wrong, count = [], 0
    for path in [*tests.glob("*.json"), *tests.glob("optional/*num*.json"), *tests.glob("**/format/*.json")]:
        formats = "assert" if path.parent.name == "format" else None
        for case in read(path):
            schema = assay.compile(
                case["schema"], dialect=folder.removeprefix("draft"), registry=remotes, formats=formats
            )
            for test in case["tests"]:
                count += 1
                if {schema.is_valid(test["data"]), not schema.errors(test["data"])} != {test["valid"]}:
                    wrong.append((path.name, case["description"], test["description"]))
    assert count > 400
    assert wrong == []
