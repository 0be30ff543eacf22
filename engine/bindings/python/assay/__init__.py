"""An exact and fast JSON Schema validator.

>>> schema = assay.compile({"type": "object", "required": ["name"]})
>>> schema.is_valid({"name": "Oslo"})
True
>>> schema.errors({})
[<assay.Error 'missing required property "name"'>]
"""

import copy
import json
from collections.abc import Callable, Mapping
from typing import Any, Literal, overload

from . import _native
from ._errors import AssayError, Error, Malformed, Problem, Undecided, UnusableSchema, ValidationError
from ._native import Column

__all__ = [
    "AssayError",
    "Column",
    "Error",
    "Malformed",
    "Problem",
    "Schema",
    "Undecided",
    "UnusableSchema",
    "ValidationError",
    "compile",
]
__version__ = _native.version

# Tracebacks then show the names that callers use.
for _class in (AssayError, Error, Malformed, Problem, Undecided, UnusableSchema, ValidationError):
    _class.__module__ = __name__

Text = str | bytes | bytearray | memoryview
FormatCheck = Callable[[str], object]


class Schema(_native.Schema):
    """A compiled schema, which `compile` makes. Threads may share it.

    Each call raises `Malformed` for what is not JSON, and `Undecided` if a limit stops it.
    """

    def __init__(
        self, text: str | bytes, options: str, formats: dict[str, FormatCheck], hide_values: bool
    ) -> None:
        super().__init__(text, options, formats, hide_values)
        self._source = (text, options, formats, hide_values)  # it also keeps the formats' functions alive

    def __reduce__(self) -> tuple[type["Schema"], tuple[object, ...]]:
        return Schema, self._source

    def errors(self, value: object) -> list[Error]:
        """What is wrong with a Python value. The list is empty only if it is valid."""
        return [Error(text) for text in self._errors(value)]

    def errors_json(self, text: Text, at: str = "", if_absent: str = "") -> list[Error]:
        """The same for JSON text, or for its part at the JSON Pointer `at`.

        Where there is no such part, the JSON text `if_absent` stands for it.
        """
        return [Error(error) for error in self._errors_json(text, at, if_absent)]

    def validate(self, value: object) -> None:
        """Raises `ValidationError` if a Python value is invalid."""
        _expect_none(self._errors(value))

    def validate_json(self, text: Text, at: str = "", if_absent: str = "") -> None:
        """The same for JSON text, with the arguments of `errors_json`."""
        _expect_none(self._errors_json(text, at, if_absent))

    def fill(self, value: object) -> Any:
        """The value with the defaults that it lacks. Raises `ValidationError` if that is invalid.

        The value is not changed. The result shares with it every part that gained nothing.
        """
        errors, patch = self._fill(value)
        _expect_none(errors)
        return _patched(value, json.loads(patch))

    def fill_json(self, text: Text) -> str:
        """The same for JSON text, all of which is kept as it was written."""
        errors, filled = self._fill_json(text)
        _expect_none(errors)
        return filled

    @overload
    def check_arrow(self, texts: object, *, errors: Literal[False] = False) -> Column: ...
    @overload
    def check_arrow(self, texts: object, *, errors: Literal[True]) -> tuple[Column, Column]: ...
    def check_arrow(self, texts: object, *, errors: bool = False) -> Column | tuple[Column, Column]:
        """For an Arrow column of JSON texts, a column of "valid", "invalid", "malformed" or "undecided".

        With `errors`, it also gives a column that has a JSON array of errors for each row that is not valid.
        No row raises an exception.
        """
        columns = self._check_arrow(texts, errors)
        return columns if errors else columns[0]


def compile(
    schema: object,
    *,
    dialect: str | None = None,
    formats: Literal["annotate", "assert", "ajv"] | None = None,
    profile: Literal["mcp", "a2ui"] | None = None,
    registry: Mapping[str, object] | None = None,
    fragment: str | None = None,
    name: str | None = None,
    root: str | None = None,
    match_basename: bool | None = None,
    direction: Literal["request", "response"] | None = None,
    regex: str | None = None,
    limits: Mapping[str, int] | None = None,
    custom_formats: Mapping[str, FormatCheck] | None = None,
    hide_values: bool = False,
) -> Schema:
    """Compiles a schema. It and each document of the registry is a Python value, or JSON as str or bytes.

    Raises `UnusableSchema`, and `ValueError` for an option that makes no sense.
    """
    options = {
        "dialect": dialect,
        "formats": formats,
        "profile": profile,
        "registry": {key: _text_of(document, key) for key, document in (registry or {}).items()},
        "fragment": fragment,
        "name": name,
        "root": root,
        "match_basename": match_basename,
        "direction": direction,
        "regex": regex,
        "limits": dict(limits or {}),
    }
    given = _native.to_json({key: value for key, value in options.items() if value is not None})
    return Schema(_text_of(schema, name or ""), given, dict(custom_formats or {}), hide_values)


def _text_of(document: object, name: str) -> str:
    try:
        if isinstance(document, bytes | bytearray):
            return document.decode()
        return document if isinstance(document, str) else _native.to_json(document)
    except (Malformed, UnicodeDecodeError) as cause:
        message = f"{name}: {cause}" if name else str(cause)
        raise UnusableSchema(message, [Problem(str(cause), "", "", name, 0, 0, "", "")]) from None


def _expect_none(errors: list[str]) -> None:
    if errors:
        raise ValidationError([Error(text) for text in errors])


def _patched(value: object, additions: list[dict[str, Any]]) -> Any:
    """Applies a JSON Patch that only adds, to copies of the containers on its paths."""
    holder: list[Any] = [value]
    copied: set[int] = set()
    for addition in additions:
        parent: Any = holder
        key: str | int = 0
        for token in addition["path"].split("/")[1:]:
            child = parent[key]
            if id(child) not in copied:
                child = parent[key] = copy.copy(child) if isinstance(child, dict) else list(child)
                copied.add(id(child))
            parent = child
            key = token.replace("~1", "/").replace("~0", "~") if isinstance(child, dict) else int(token)
        if isinstance(parent, dict):
            parent[key] = addition["value"]
        else:
            parent.insert(key, addition["value"])
    return holder[0]
