import io
import shutil
import sqlite3
import zipfile
import zlib

import docx
import pytest
from repository import Repository, ids, note

import kenning
from kenning.features.memory import conversion

PAPER = "On quokkas.\n\n" + "They hop about the island all day long.\n" * 60 + "\nSee `income_tax` and tax slices.\n"
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 31>> stream
BT /F 9 Tf (Quokkas hop.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
startxref
0
%%EOF"""


def word_document():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Fauna")
    document.add_paragraph("Quokkas hop.")
    document.save(file)
    return file.getvalue()


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "paper.txt").write_text(PAPER)
    return path


def ingested(repo, *sources, **options):
    return repo.workspace.ingest(*sources, **options).items[0]


def test_a_document_outlives_its_file_the_index_and_git_clean(tax, paper):
    document = ingested(tax, paper).id
    paper.unlink()
    shutil.rmtree(tax.root / ".git/kenning/index")
    tax.git("clean", "-xfd")
    chunks = ids(tax.workspace.outline(document))[1:]
    assert chunks == [f"{document}/{number}" for number in (1, 2, 3)]
    assert "".join(item.text for item in tax.workspace.read(*chunks).items) == PAPER
    assert ids(tax.workspace.search("quokkas"))[0] == chunks[0]


def test_the_same_bytes_are_one_document_with_one_id_anywhere(tax, paper, tmp_path):
    first, again = ingested(tax, paper), tax.json("ingest", "-", stdin=PAPER)["items"][0]
    assert (first.state, again["state"], again["id"]) == ("new", "unchanged", first.id)
    assert ingested(Repository(tmp_path / "other"), paper).id == first.id


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (
            b"<!DOCTYPE html><script>x()</script><h1>Fauna</h1><p>Quokkas\n  <b>hop</b>&#46;</p>",
            "# Fauna\n\nQuokkas hop.\n",
        ),
        (PDF, "Quokkas hop.\n"),
        (word_document, "# Fauna\n\nQuokkas hop.\n"),
        ("Quokkas hop.\r\n".encode("utf-16"), "Quokkas hop.\r\n"),
    ],
    ids=["html", "pdf", "docx", "utf-16"],
)
def test_the_type_is_detected_from_the_bytes(tax, content, text):
    document = ingested(tax, content() if callable(content) else content, name="misnamed.txt")
    assert tax.workspace.read(document.id).items[0].text == text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('<html><meta charset="Shift_JIS"><p>税金'.encode("shift_jis"), "税金\n"),
        ("\n\n<!-- a > b -->\r\n<HTML><P>Caf\xe9\t \r\nnoir".encode("utf-16"), "Café noir\n"),
        (b"<html><meta charset=latin1>\x93a\x94<![b]>&#" + b"9" * 5000 + b";", "“a”\ufffd\n"),
        (b"<html>Q&A" + b"<a " * 20_000, "Q&A\n"),
    ],
    ids=["stated charset", "saved on windows", "malformed", "open tags"],
)
def test_html_reads_as_in_a_browser(content, text):
    assert conversion.document_text("", content) == text


def test_an_archive_is_judged_before_it_is_unpacked(monkeypatch):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2000)
    monkeypatch.setattr(conversion, "MAX_UNPACKED_BYTES", 1000)
    for content, cause in ((file.getvalue(), "unpacks to more"), (file.getvalue()[:-9], "damaged")):
        with pytest.raises(conversion.Unreadable, match=cause):
            conversion.document_text("", content)


def test_a_conversion_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(conversion, "MAX_SECONDS", 0)
    with pytest.raises(conversion.Unreadable, match="takes more than"):
        conversion.document_text("", PDF)


@pytest.mark.parametrize("content", [b"\0\1\2", b"%PDF-1.4 nonsense", b" \n"])
def test_what_has_no_text_is_refused(tax, content):
    with pytest.raises(kenning.BadRequest, match="cannot ingest"):
        tax.workspace.ingest(content)


def test_an_update_keeps_chunk_ids_relinks_mentions_and_leaves_notes_alone(tax, paper):
    tax.write(note("concept-tax-slices") | note("concept-fauna", source="paper.txt")).commit()
    document = ingested(tax, paper).id
    mentioned = {(ref.id, ref.via) for ref in tax.workspace.refs(f"{document}/3", out=True).items}
    assert mentioned == {
        ("concept-tax-slices", "title"),
        ("concept-fauna", "source"),
        ("src/tax.py::income_tax", "name"),
    }
    assert ingested(tax, b"Now on `round_cents`.", id=document).state == "updated"
    assert ids(tax.workspace.refs(f"{document}/1", out=True)) == ["concept-fauna", "src/tax.py::round_cents"]
    assert ids(tax.workspace.outline(document)) == [document, f"{document}/1"]
    assert tax.git("status", "--porcelain") == ""


def test_deny_rules_come_first_and_filter_what_was_ingested_before(tax, tmp_path):
    outside = Repository(tmp_path / "papers", git=False).write(
        {"a.txt": "quokka", "private/b.txt": "wombat", "c.bin": b"\0", "id_rsa": "x"}
    )
    done = tax.workspace.ingest(outside.root)
    assert (len(done.items), len(done.skipped)) == (2, 2)
    tax.write({".knowledge/config.toml": 'deny = ["private/"]'})
    assert ids(tax.workspace.search("wombat")) == []
    (tmp_path / "alias.txt").symlink_to(outside.root / "private/b.txt")
    with pytest.raises(kenning.OutOfScope):
        tax.workspace.ingest(tmp_path / "alias.txt")


def test_a_mismatch_is_reported_and_ingesting_again_heals_it(tax, paper):
    document = ingested(tax, paper).id
    tax.workspace.index()
    journal = sqlite3.connect(tax.root / ".git/kenning/journal.db")
    with journal:
        journal.execute(
            "UPDATE pieces SET data = ? WHERE number = (SELECT max(number) FROM pieces)", [zlib.compress(b"x")]
        )
    journal.close()
    with pytest.raises(kenning.Refused, match="no longer matches"):
        tax.workspace.read(f"{document}/1")
    tax.workspace.ingest(paper)
    assert tax.workspace.read(document).items[0].text == PAPER


def test_nothing_committed_can_point_at_a_document(tax, paper):
    with pytest.raises(kenning.BadRequest, match="only in this store"):
        tax.workspace.link("income_tax", "implements", ingested(tax, paper).id)
