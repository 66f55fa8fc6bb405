"""Code inside other files. The annotated samples cover its blocks and edges."""

import json

import pytest

from kenning import DoesNotParse, Workspace
from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse

COMPONENT = """<template>
  <b class="due">{{ due(1) }}</b>
</template>

<script setup>
function due(days) {
  return days * 50
}
</script>
"""


def notebook(*sources, outputs=(), indent=1, language="python"):
    cells = [{"cell_type": "code", "outputs": list(outputs), "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def prints(path, text):
    blocks = [block for block in parse(path, text).blocks if block.kind != "chunk"]
    return dict(zip((block.name for block in blocks), fingerprints(text, blocks), strict=True))


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("return days * 50", "// A day.\n  return (days * 50);", []),
        ('<b class="due">{{ due(1) }}', "<!-- Due. -->\n<b\n class='due'>{{due(1)}}", []),
        ("50", "60", ["a.vue", "due"]),
        ('class="due"', 'class="late"', ["a.vue"]),
    ],
)
def test_a_fingerprint_follows_the_code_and_the_markup_and_not_their_layout(old, new, changed):
    before, after = prints("a.vue", COMPONENT), prints("a.vue", COMPONENT.replace(old, new))
    assert [name for name in before if before[name] != after[name]] == changed


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.vue", COMPONENT.replace("* 50", "* (50"), 7),
        ("a.vue", COMPONENT.replace("due(1)", "due(1"), 2),
        ("a.vue", COMPONENT.replace("</b>", ""), 2),
        ("a.vue", COMPONENT.replace("</script>", ""), 5),
        ("a.svelte", "<p>\n{#if a}\n</p>\n", 2),
        ("a.html", "<p>\n<script>f(1 +)</script>\n", 2),
        ("a.html", "<p>\n{% block a %}\n", 2),
        ("a.erb", "<p>\n<% a = 1\n", 2),
        ("a.ipynb", '{\n"cells": [}', 2),
    ],
)
def test_a_problem_is_given_at_the_line_of_the_real_file(path, text, line):
    assert parse(path, text).problem == f"syntax error at line {line}"


def test_a_script_that_an_engine_fills_in_draws_no_complaint():
    assert parse("a.html", "<script>f({% if a %}1{% else %}2{% endif %}, <%= b %>)</script>\n").problem is None


def test_a_draft_rewrites_a_block_of_a_script_and_no_other_byte(repo):
    repo.write({"a.vue": COMPONENT.replace("\n", "\r\n").encode()})
    draft = Workspace(repo.root, writer="me").draft
    with pytest.raises(DoesNotParse):
        draft.write("a.vue::due", "function due(days {\n}\n")
    draft.write("a.vue::due", "function due(days) {\n  return days * 60\n}\n")
    draft.commit()
    assert (repo.root / "a.vue").read_bytes() == COMPONENT.replace("50", "60").replace("\n", "\r\n").encode()


def test_the_test_of_a_component_is_selected_for_what_its_script_calls(repo):
    repo.write(
        {
            "a.js": "export function f() {}\n",
            "A.vue": "<script setup>\nimport { f } from './a'\nf()\n</script>\n",
            "A.test.js": "import A from './A.vue'\nit('mounts', () => { mount(A) })\n",
        }
    )
    assert [item.id for item in repo.workspace.impact("f", tests=True).items] == ["A.test.js::mounts"]


@pytest.mark.parametrize("indent", [1, None])
def test_a_cell_is_read_whether_it_is_a_list_of_lines_or_one_string(indent):
    text = notebook("def f():\n    return 1\n", ["def g():\n", "    return f()"], indent=indent)
    blocks = {block.name: text[block.begin : block.stop] for block in parse("a.ipynb", text).blocks}
    assert "return 1" in blocks["f"]
    assert "return f()" in blocks["g"]


@pytest.mark.parametrize("code", ["a = (b\n  %c)", "a = '''\n!b'''", "a = b \\\n  %c", "a = '(' # (\n!ls ("])
def test_a_magic_starts_only_where_a_statement_does(code):
    assert parse("a.ipynb", notebook(code)).problem is None


def test_the_cells_of_another_kernel_stay_text():
    parsed = parse("a.ipynb", notebook(["f <- function(x) {"], language="R"))
    assert (parsed.problem, [block.kind for block in parsed.blocks]) == (None, ["file", "chunk"])


def test_running_a_notebook_changes_no_fingerprint():
    code = ["def f():\n", "    return 1"]
    assert prints("a.ipynb", notebook(code)) == prints("a.ipynb", notebook(code, outputs=[{"text": "1"}]))
    assert prints("a.ipynb", notebook(code)) != prints("a.ipynb", notebook([code[0], "    return 2"]))


def test_a_notebook_is_found_by_its_cells_and_read_with_its_outputs(repo):
    repo.write({"a.ipynb": notebook("first\nturnover", outputs=[{"text": "walrus"}])})
    assert [len(repo.workspace.search(word).items) for word in ("turnover", "walrus")] == [1, 0]
    assert "walrus" in repo.run("read", "a.ipynb").stdout
