"""The installed wheel holds the licence of each library that is in it."""

import importlib.metadata
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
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


@pytest.mark.parametrize(
    ("license", "complaint"),
    [(None, "no licence for {}/a library/a.h"), ("absent", "no licence for a at"), ("terms", "")],
)
def test_a_library_from_elsewhere_needs_a_license(license, complaint, tmp_path):
    (tmp_path / "terms").write_text("Any use is allowed.")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/a.o.d").write_text(f"a.o: /usr/include/zlib.h \\\n {tmp_path}/a\\ library/a.h\n")
    given = ["a", license, "*/a library/*"] if license else []
    command = [ROOT / "scripts/collect-licenses", "build", "out", *given]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    if complaint:
        assert result.returncode == 1 and complaint.format(tmp_path) in result.stderr
    else:
        assert result.returncode == 0
        assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a", "zlib"]
