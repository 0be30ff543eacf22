"""Errors as data, and the exceptions. All of them can be pickled, and so can leave a worker process."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any


class Error:
    """What is wrong with a document at one place."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def facts(self) -> dict[str, Any]:
        """All that is known of it, under the names that `assay validate --output json` uses."""
        facts: dict[str, Any] = json.loads(self._text)
        return facts

    @property
    def message(self) -> str:
        return str(self.facts["message"])

    @property
    def instance_location(self) -> str:
        """A JSON Pointer into the document."""
        return str(self.facts["instanceLocation"])

    @property
    def keyword(self) -> str:
        return str(self.facts["keyword"])

    @property
    def keyword_location(self) -> str:
        """A JSON Pointer along the path that validation took through the schema."""
        return str(self.facts["keywordLocation"])

    @property
    def reason(self) -> str:
        """Which kind of error it is, such as "missing_property"."""
        return str(self.facts["reason"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Error) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return f"{self.instance_location}: {self.message}" if self.instance_location else self.message

    def __repr__(self) -> str:
        return f"<assay.Error {str(self)!r}>"


@dataclass(frozen=True)
class Problem:
    """One reason why a schema cannot be used."""

    message: str
    keyword: str
    pointer: str  # to the keyword in its document
    document: str  # that document's key in the registry, or the `name` option
    line: int  # in the document's text; 0 if unknown
    column: int
    limit: str  # if not empty, raising this limit would help
    missing_document: str  # if not empty, registering this URI would help


class AssayError(ValueError):
    """The base of assay's exceptions."""

    def __str__(self) -> str:
        return str(self.args[0])


class UnusableSchema(AssayError):
    """The schema is not JSON, breaks its dialect's rules, refers to what is missing, or passes a limit."""

    def __init__(self, message: str, problems: list[Problem]) -> None:
        super().__init__(message, problems)
        self.problems = problems


class ValidationError(AssayError):
    """The document is invalid."""

    def __init__(self, errors: list[Error]) -> None:
        super().__init__(errors)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class Malformed(AssayError):
    """The text is not JSON, or the value holds something that JSON cannot."""

    def __init__(self, message: str, line: int = 0, column: int = 0, incomplete: bool = False) -> None:
        super().__init__(message, line, column, incomplete)
        self.line = line  # 0 for a value
        self.column = column
        self.incomplete = incomplete  # the text only stops short, and more could mend it


class Undecided(AssayError):
    """A limit stopped the work, so the document is neither valid nor invalid."""

    def __init__(self, message: str, limit: str) -> None:
        super().__init__(message, limit)
        self.limit = limit  # the key of `limits` that would help, if any


def _unusable(message: str, problems: list[str]) -> UnusableSchema:
    return UnusableSchema(message, [Problem(**json.loads(text)) for text in problems])
