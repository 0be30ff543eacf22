"""The installed wheel holds the licence of each library that is in it."""

import importlib.metadata
import re

import pytest

FILES = importlib.metadata.files("assay")
LICENSES = {
    path.name: path.read_text() for path in FILES if ".dist-info/licenses/libraries/" in path.as_posix()
}

MIT = "Permission is hereby granted"
BSD = "Redistribution and use in source and binary forms"

# Each library with words of its licence, and the start of its files' names if it is a shared one.
LIBRARIES = [
    ("boost", "Boost Software License", None),
    ("cli11", BSD, None),
    ("fmtlib", MIT, "libfmt"),
    ("icu", "Unicode data files", "libicu"),
    ("libfyaml", MIT, "libfyaml"),
    ("libzstd", BSD, "libzstd"),
    ("nanobind", BSD, None),
    ("nettle", "Lesser General Public License", "libnettle"),
    ("pcre2", BSD, "libpcre2"),
    ("python", "PYTHON SOFTWARE FOUNDATION LICENSE", None),
    ("re2", BSD, "libre2"),
    ("robin-map", MIT, None),
    ("simdjson", "Apache", "libsimdjson"),
    ("tomlplusplus", MIT, None),
    ("uriparser", BSD, "liburiparser"),
]
# Newer releases of RE2 load it.
if any(path.name.startswith("libabsl") for path in FILES):
    LIBRARIES.append(("abseil", "Apache", "libabsl"))


@pytest.mark.parametrize(("library", "words"), [row[:2] for row in LIBRARIES])
def test_a_library_has_its_license(library, words):
    [text] = [text for name, text in LICENSES.items() if name.startswith(library)]
    assert words in " ".join(text.split())


def test_no_shared_library_is_overlooked():
    known = tuple(start for _, _, start in LIBRARIES if start)
    bundled = [path.name for path in FILES if path.parts[0] == "assay.libs"]
    assert bundled
    assert [name for name in bundled if not name.startswith(known)] == []


def test_the_texts_that_notices_refer_to_are_there():
    named = set(re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", "\n".join(LICENSES.values())))
    assert "Apache-2.0" in named
    assert named - LICENSES.keys() == set()
