"""A language is named in its spec and its parser, and nowhere else."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kenning
from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse
from kenning.parse.specs import SPECS, Spec, is_test_path, spec_of

SOURCE = Path(kenning.__file__).parent
HOMES = (
    "parse/specs/",
    "parse/languages/",
    "parse/seams/frameworks/",
    "parse/projects.py",  # Some manifests are code.
    "features/impact/toolchains/",
    "features/drafts/drivers/",  # These are programs in the languages that they run.
)
OWN_FILES = (
    "sync/store.py",  # It hashes Kenning's own source.
    "features/setup/clients.py",  # It names the plugin that `init` writes,
    "features/setup/plan.py",  # and this may write it through a link.
    "interfaces/web/site.py",  # It serves the view's own script.
)
# Kenning's own notes, records and settings are Markdown, TOML and JSON, so only the suffixes of code are looked for.
CODE = "|".join(re.escape(suffix[1:]) for spec in SPECS if spec.family for suffix in spec.suffixes)
NAMES_A_SUFFIX = re.compile(rf"\S*\.({CODE})(?![\w.])\S*")


def suffixes_in(file: Path) -> list[str]:
    """The strings of one word that have a suffix of code. Longer ones are messages and examples."""
    constants = (node.value for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str) and NAMES_A_SUFFIX.fullmatch(value)]


def test_no_other_module_names_a_suffix_of_code():
    files = {file.relative_to(SOURCE).as_posix(): file for file in SOURCE.rglob("*.py")}
    exempt = (*HOMES, *OWN_FILES)
    found = {path: suffixes_in(file) for path, file in files.items() if not path.startswith(exempt)}
    assert ".py" in suffixes_in(files["parse/specs/walked.py"])
    assert {path: suffixes for path, suffixes in found.items() if suffixes} == {}


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_each_suffix_leads_to_its_spec_and_to_a_parser_of_its_scheme(spec: Spec):
    for path in (f"a{suffix}" for suffix in spec.suffixes):
        assert spec_of(path) is spec
        assert fingerprints("", parse(path, "").blocks)[0].startswith(f"{spec.scheme}:")


def test_importing_the_specs_loads_no_parser():
    program = "import sys, kenning.parse.specs; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith(("tree_sitter", "kenning.parse.languages"))] == []


def test_tests_are_known_by_the_conventions_of_any_language():
    tests = [
        "a/conftest.py",
        "a/__mocks__/b.json",
        "a.cy.ts",
        "Shop.Tests/A.cs",
        "a_test.go",
        "CartTest.java",
        "spec/a",
    ]
    others = ["myconftest.py", "latest.go", "contests/a.rb", "Test.java"]
    assert list(filter(is_test_path, [*tests, *others])) == tests
