"""Each export is read back by a reader that shares no code with the writer."""

import csv
import io
import json
import re
import shutil
import subprocess

import networkx
import pytest

import kenning

TAX = "src/tax.py::income_tax"
ODD = 'a "b" <c>&amp; `d`, [e]|%% -->; style x:#1; é\'.py'
ODD_ID = ODD.replace("#", "\\x23")


@pytest.fixture
def odd(repo):
    """A repository with a guess, and with an id and a signature that have every format's special characters."""
    return repo.write(
        {
            ODD: 'class Cart:\n    def checkout_total(self, a="\\\\", b="]]>\x01"): pass\n    def __init__(self): pass\n'
            + "\n" * 40,
            "pay.py": "def pay(it):\n    it.checkout_total()\n    pay(it)\n",
        }
    )


def exported(repo, format, *ids, **options):
    return "\n".join(repo.workspace.export(*ids, format=format, **options)) + "\n"


def read_jsonl(repo, *ids, **options):
    rows = list(map(json.loads, exported(repo, "jsonl", *ids, **options).splitlines()))
    edges = {(row["src"], row["rel"], row["dst"], row["certain"]) for row in rows if "rel" in row}
    return {row["id"] for row in rows if "id" in row}, edges


def read_graphml(repo, *ids, **options):
    graph = networkx.parse_graphml(exported(repo, "graphml", *ids, **options), force_multigraph=True)
    return set(graph), {(src, data["rel"], dst, data["certain"]) for src, dst, data in graph.edges(data=True)}


def read_dot(repo, *ids, **options):
    """The texts are those that Graphviz would draw."""
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    text = exported(repo, "dot", *ids, **options).encode()
    graph = json.loads(subprocess.run(["dot", "-Tjson"], input=text, capture_output=True, check=True).stdout)

    def drawn(owner):
        (text,) = [step["text"] for step in owner["_ldraw_"] if step["op"] == "T"]
        return text

    labels = list(map(drawn, graph["objects"]))
    return set(labels), {
        (labels[it["tail"]], drawn(it).rstrip("?"), labels[it["head"]], it["style"] == "solid") for it in graph["edges"]
    }


def read_mermaid(repo, *ids, **options):
    """Mermaid's own parser takes 165 MB to install, so this accepts only characters that mean nothing to it."""
    head, *lines = (
        line for line in exported(repo, "mermaid", *ids, **options).splitlines() if not line.startswith("  %% ")
    )
    assert head == "flowchart LR"
    text, labels, edges = r'"((?:[\w./:-]|#\d+;)+)"', {}, set()

    def plain(label):
        assert not re.search("style|__", label)
        return re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label)

    for line in lines:
        if node := re.fullmatch(rf"  (n\d+)\[{text}\]", line):
            labels[node[1]] = plain(node[2])
        else:
            src, arrow, label, dst = re.fullmatch(rf"  (n\d+) (-->|-\.->)\|{text}\| (n\d+)", line).groups()
            edges.add((labels[src], plain(label).rstrip("?"), labels[dst], arrow == "-->"))
    return set(labels.values()), edges


def read_neo4j(repo, *ids, **options):
    nodes, edges = (
        list(csv.DictReader(io.StringIO(exported(repo, f"neo4j-{part}", *ids, **options)), strict=True))
        for part in ("nodes", "edges")
    )
    assert all(row[":TYPE"].startswith("MAYBE_") == (row["certain:boolean"] == "false") for row in edges)
    return {row["id:ID"] for row in nodes}, {
        (row[":START_ID"], row["rel:string"], row[":END_ID"], row["certain:boolean"] == "true") for row in edges
    }


@pytest.mark.filterwarnings("ignore:at least")
@pytest.mark.parametrize("read", [read_graphml, read_dot, read_mermaid, read_neo4j])
def test_every_format_holds_the_same_graph(odd, read):
    nodes, edges = read(odd)
    assert (nodes, edges) == read_jsonl(odd)
    assert ("pay.py::pay", "calls", f"{ODD_ID}::Cart.checkout_total", False) in edges
    assert read(odd, "pay.py::pay", limit=2) == read_jsonl(odd, "pay.py::pay", limit=2)


def test_fields_keep_their_types_and_text(odd):
    block = odd.graph()[0][method := f"{ODD_ID}::Cart.checkout_total"]
    node = networkx.parse_graphml(exported(odd, "graphml")).nodes[method]
    assert {"id": method, **node} == block | {"signature": block["signature"].replace("\x01", "\\x01")}
    row = next(row for row in csv.DictReader(io.StringIO(exported(odd, "neo4j-nodes"))) if row["id:ID"] == method)
    assert (row[":LABEL"], row["signature:string"], row["start:int"]) == ("Block;Method", block["signature"], "2")


def test_graphviz_draws_ids_of_any_length_and_with_any_characters(repo):
    repo.write({"a.md": f"# {'wörd ' * 5000}\n\n# {'wörd ' * 5000}end\n", "b\x01&lt;.md": ""})
    nodes, edges = read_dot(repo)
    assert nodes == {"a.md", f"a.md#{'wörd-' * 59}...", "b\\x01&lt;.md"}
    assert len(edges) == 1


def test_no_field_of_a_csv_is_a_formula_and_the_mark_can_be_taken_off(repo):
    names = {"=1+1.py", "+page.py", "-a.py", "@a.py", " =1.py", "'a.py"}
    nodes, edges = read_neo4j(repo.write(dict.fromkeys(names, "x = 1\n")))
    assert {src for src, *_ in edges} == {f"'{name}" for name in names}
    assert {each.removeprefix("'") for each in nodes} == read_jsonl(repo)[0]
    for format in ("neo4j-nodes", "neo4j-edges"):
        fields = (field for row in csv.reader(io.StringIO(exported(repo, format))) for field in row)
        assert not [each for each in fields if each.lstrip().startswith(tuple("=+-@"))]


def test_a_neighbourhood_goes_both_ways_as_far_as_asked(tax):
    assert read_jsonl(tax, "round_cents", depth=0) == ({"src/tax.py::round_cents"}, set())
    near, edges = read_jsonl(tax, "take_home", rel="calls")
    assert (near, edges) == ({"src/tax.py::take_home", TAX}, {("src/tax.py::take_home", "calls", TAX, True)})
    assert read_jsonl(tax, "take_home", depth=2, rel="calls")[0] > near | {
        "src/tax.py::round_cents",
        "tests/test_tax.py::test_low_earner",
    }


def test_a_neighbourhood_says_what_its_limit_cut(tax):
    with pytest.warns(kenning.KenningWarning, match="more blocks"):
        text = exported(tax, "dot", TAX, limit=3)
    assert text.count("kind=") == 3
    assert "raise --limit" in text


def test_a_misspelt_relation_is_pointed_out(tax):
    with pytest.warns(kenning.KenningWarning, match="did you mean 'calls'"):
        assert read_jsonl(tax, rel="Call")[1] == set()


def test_documents_and_captures_are_exported_with_their_edges(tax):
    document = tax.workspace.ingest(b"The rates are in `income_tax`.\n", name="memo.txt").items[0].id
    capture = tax.workspace.capture("a log line", anchor=TAX).id
    nodes, edges = read_jsonl(tax)
    assert {document, capture} <= nodes
    assert {end for src, _, dst, _ in edges for end in (src, dst)} <= nodes


@pytest.mark.parametrize("words", [["--format", "png"], ["--depth", "2"], ["nothing_such", "--format", "dot"]])
def test_a_bad_request_prints_no_part_of_an_export(tax, words):
    done = tax.run("export", *words)
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize(("count", "name"), [(260, "job"), (30, "j" * 2000)], ids=["edges", "characters"])
def test_a_chart_that_is_too_large_for_mermaid_says_so(repo, count, name):
    repo.write({"a.py": "def base(): ...\n" + "".join(f"def {name}{n}(): base()\n" for n in range(count))})
    with pytest.warns(kenning.KenningWarning, match="Mermaid draws at most 500"):
        lines = list(repo.workspace.export(format="mermaid"))
    assert lines[-1].startswith(f"  %% this chart has {2 * count + 1} edges")
    assert "%%" not in "".join(repo.workspace.export("a.py::base", format="mermaid", limit=None, depth=0))
