import collections
import datetime
import doctest
import enum
import gc
import os
import pickle
import random
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

import assay

ROOT = Path(__file__).parents[2]


class Colour(str, enum.Enum):  # noqa: UP042
    RED = "red"


class Level(enum.IntEnum):
    HIGH = 3


class Quiet(Decimal):
    def __str__(self):
        return "hidden"


Point = collections.namedtuple("Point", "x y")


def nested(depth):
    value = []
    for _ in range(depth - 1):
        value = [value]
    return value


def cycle(before, around):
    first = last = {}
    for _ in range(around - 1):
        last = last.setdefault("next", {})
    last["next"] = first
    for _ in range(before):
        first = [first]
    return first


def without(key, members):
    del members[key]
    return members


def wide(size):
    return {str(number): number for number in range(size)}


def is_even(text):
    return len(text) % 2 == 0


VERDICTS = [
    ({"type": "integer"}, True, False),
    ({"const": 1}, True, False),
    ({"const": True}, 1, False),
    ({"type": "integer"}, 1.0, True),
    ({"type": "null"}, None, True),
    ({"type": "string"}, "[1]", True),
    ({"maximum": 2**64}, 2**64 + 1, False),
    ({"minimum": -(2**63)}, -(2**63) - 1, False),
    ({"const": 2**63}, 2**63, True),
    pytest.param({"multipleOf": 7}, 7 * 10**5000, True, id="5001 digits"),
    pytest.param({"multipleOf": 7}, 7 * 10**5000 + 1, False, id="5001 digits and one"),
    ({"multipleOf": 0.01}, 19.99, True),
    ({"maximum": Decimal("0.1")}, Decimal("0.10000000000000000000001"), False),
    ({"type": "integer"}, Decimal("1E+400"), True),
    ({"const": 1.5}, Quiet("1.50"), True),
    ({"const": [1, 2]}, (1, 2), True),
    ({"const": [1, 2]}, Point(1, 2), True),
    ({"enum": ["red"]}, Colour.RED, True),
    ({"required": ["red"]}, {Colour.RED: 1}, True),
    ({"const": 3}, Level.HIGH, True),
    ({"const": {"a": 1, "b": 2}}, collections.OrderedDict(b=2, a=1), True),
    ({"required": ["a"]}, collections.defaultdict(int), False),
    ({"const": {"a": 1, "c": 3}}, without("b", {"a": 1, "b": 2, "c": 3}), True),
    ({"const": {"a": {"b": {}}, "c": wide(9), "d": 1}}, {"a": {"b": {}}, "c": wide(9), "d": 1}, True),
    ({"additionalProperties": {"required": ["99999"]}}, {"a": wide(100_000), "b": wide(100_001)}, True),
    ({"additionalProperties": {"required": ["99999"]}}, {"a": wide(100_000), "b": wide(99_999)}, False),
    ({"required": ["é"]}, {"é": 1}, True),
    ({"maxLength": 2}, "é😀", True),
    ({"const": "a"}, "a\0", False),
    ({"uniqueItems": True}, [1, True, 0, False], True),
    ({"uniqueItems": True}, [1, Decimal("1.0")], False),
    ({"items": {"items": {"const": []}}}, [[[]] * 3] * 3, True),
    (False, {}, False),
]


@pytest.mark.parametrize("custom_formats", [{}, {"even": is_even}])
@pytest.mark.parametrize(("schema", "value", "valid"), VERDICTS)
def test_verdicts(schema, value, valid, custom_formats):
    compiled = assay.compile(schema, custom_formats=custom_formats)
    assert compiled.is_valid(value) is valid
    assert (compiled.errors(value) == []) is valid


NOT_JSON = [
    (float("nan"), "NaN"),
    ([float("inf")], "infinity"),
    (Decimal("NaN"), "NaN"),
    ({1: 2}, "a key of type int"),
    ({"a": 1, None: 2}, "a key of type NoneType"),
    ([datetime.date(2027, 1, 1)], "an object of type datetime.date"),
    ({"a": {1}}, "an object of type set"),
    (b"{}", "an object of type bytes"),
    (["\ud800"], "lone surrogate"),
    *[(cycle(before, around), "holds itself") for before in (0, 1, 5, 100) for around in (1, 2, 3, 100)],
]


@pytest.mark.parametrize("call", ["is_valid", "errors", "validate", "fill"])
@pytest.mark.parametrize("index", range(len(NOT_JSON)))
def test_what_json_cannot_hold_raises(index, call):
    value, cause = NOT_JSON[index]
    schema = assay.compile(True)
    with pytest.raises(assay.Malformed, match=cause):
        getattr(schema, call)(value)
    assert schema.is_valid([{"a": 1}])


@pytest.mark.parametrize("form", [str, str.encode, lambda text: memoryview(bytearray(text.encode()))])
@pytest.mark.parametrize("count", [1, 100_000])
def test_text(form, count):
    schema = assay.compile(b'{"items": {"enum": [1, "\xc3\xa9"]}}')
    assert schema.is_valid_json(form("\ufeff[" + "1," * count + '"é"]'))
    assert not schema.is_valid_json(form("[" + "1," * count + "2]"))
    with pytest.raises(assay.Malformed) as raised:
        schema.is_valid_json(form("\n[" + "1," * count))
    assert (raised.value.line, raised.value.incomplete) == (2, True)


def test_text_that_is_no_text():
    with pytest.raises(TypeError):
        assay.compile(True).is_valid_json({})
    with pytest.raises(assay.Malformed, match="UTF-8"):
        assay.compile(True).is_valid_json(b'"\xff"')


@pytest.mark.parametrize("custom_formats", [{}, {"even": is_even}])
def test_depth(custom_formats):
    recursive = {"items": {"$ref": "#"}, "format": "even", "minLength": 1}
    with pytest.raises(assay.Undecided) as raised:
        assay.compile(recursive, custom_formats=custom_formats).is_valid(nested(200_000))
    assert raised.value.limit == "document_depth"

    deep = assay.compile(
        recursive, formats="assert", custom_formats=custom_formats, limits={"document_depth": 30_000}
    )
    for leaf, valid in [("ab", True), ("", False)]:
        for _ in range(20_000):
            leaf = [leaf]
        assert deep.is_valid(leaf) is valid


def test_errors_are_data():
    schema = assay.compile({"properties": {"size": {"enum": ["small", "large"]}}})
    with pytest.raises(assay.ValidationError) as raised:
        schema.validate({"size": "lage"})
    [error] = pickle.loads(pickle.dumps(raised.value)).errors
    assert [error] == schema.errors_json('{"params": {"size": "lage"}}', at="/params")
    assert (error.instance_location, error.keyword_location) == ("/size", "/properties/size/enum")
    assert (error.facts["expected"]["values"], error.facts["suggestion"]) == (["small", "large"], "large")


def test_secrets_stay_out():
    for schema in [
        assay.compile({"writeOnly": True, "minLength": 9}),
        assay.compile({"minLength": 9}, hide_values=True),
    ]:
        [error] = schema.errors("hunter2")
        assert "hunter2" not in str(error.facts)


def test_fill_leaves_the_value_alone():
    item = {"properties": {"a/b": {"default": [1]}}}
    schema = assay.compile({"properties": {"port": {"default": 80}, "list": {"items": item}}})
    shared = {}
    value = {"price": Decimal("1.10"), "list": (shared, shared, {"a/b": 2})}
    filled = schema.fill(value)
    assert filled == {"price": Decimal("1.10"), "port": 80, "list": [{"a/b": [1]}, {"a/b": [1]}, {"a/b": 2}]}
    assert value == {"price": Decimal("1.10"), "list": ({}, {}, {"a/b": 2})}
    assert '"price": 1.10' in schema.fill_json('{"price": 1.10}')
    with pytest.raises(assay.ValidationError, match="/port"):
        assay.compile({"properties": {"port": {"type": "integer", "default": "80"}}}).fill({})


@pytest.mark.parametrize(
    ("schema", "options", "cause"),
    [
        ({"required": True}, {}, "array"),
        ("{", {}, "not JSON"),
        (b"\xff", {}, "utf-8"),
        ({"const": {1}}, {}, "type set"),
        ({"$ref": "urn:a"}, {}, "urn:a"),
        ({"$ref": "urn:a"}, {"registry": {"urn:a": {"const": object()}}}, "urn:a"),
        ({"$schema": "http://json-schema.org/draft-04/schema#"}, {"profile": "mcp"}, "dialect"),
    ],
)
def test_unusable_schemas(schema, options, cause):
    with pytest.raises(assay.UnusableSchema, match=cause) as raised:
        assay.compile(schema, **options)
    assert pickle.loads(pickle.dumps(raised.value)).problems[0].message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"formats": "asert"}, '"assert"'),
        ({"limits": {"eror": 1}}, "eror"),
        ({"limits": {"work": -1}}, "work"),
    ],
)
def test_wrong_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        assay.compile({}, **options)


def test_a_pickled_schema_keeps_its_options():
    schema = assay.compile(
        {"$defs": {"a": {"$ref": "urn:even"}}},
        fragment="/$defs/a",
        registry={"urn:even": {"format": "even"}},
        formats="assert",
        custom_formats={"even": is_even},
    )
    copy = pickle.loads(pickle.dumps(schema))
    assert [copy.is_valid(text) for text in ("a", "ab")] == [False, True]


def test_a_format_may_validate_and_raise():
    inner = assay.compile({"type": "array"})
    schema = assay.compile(
        {"items": {"format": "list"}},
        formats="assert",
        custom_formats={"list": lambda text: inner.is_valid_json(text)},
    )
    gc.collect()
    assert [schema.is_valid(["[]", last]) for last in ("[1]", "{}")] == [True, False]
    with pytest.raises(assay.Malformed):
        schema.is_valid(["["])


def test_threads_share_a_schema():
    schema = assay.compile({"items": {"pattern": "^(?=.*a)[a-c]+$"}})
    texts = ["[" + '"cab",' * 10_000 + last + "]" for last in ('"a"', '"b"')] * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(schema.is_valid_json, texts)) == [True, False] * 20


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_can_match_while_its_parent_was():
    schema = assay.compile({"pattern": "a[ab]{18}c"})
    text = '"' + "".join(random.Random(1).choices("ab", k=20_000)) + '"'
    done = threading.Event()

    def keep_matching():
        while not done.is_set():
            schema.is_valid_json(text)

    thread = threading.Thread(target=keep_matching)
    thread.start()
    try:
        for _ in range(10):
            if (child := os.fork()) == 0:
                signal.alarm(20)
                os._exit(int(schema.is_valid_json(text)))
            assert os.waitpid(child, 0)[1] == 0
    finally:
        done.set()
        thread.join()


def test_the_manual():
    page = (ROOT / "docs/python.md").read_text()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted > 0 and result.failed == 0
