import pytest

from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.note import lay_out, read_note
from kenning.parse.languages.note import lay_out_restructured

PATH = "adr/0002-queue.md"


def read(text):
    return read_note(PATH, lay_out(text, with_relations=False))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("We use a queue.", ""),
        ("## Status\n\nApproved on 2 May\n\n## Context\n\nRejected ideas follow.", "accepted"),
        ("## Status: Declined", "rejected"),
        ("> _Status_: obsolete", "deprecated"),
        ("| Status | Draft |\n|---|---|\n| Date | today |", "proposed"),
        ("| | |\n|---|---|\n| **Status** | \N{CROSS MARK} Withdrawn |", "rejected"),
        ("| Date | Status | By |\n|---|---|---|\n| today | Rejected | us |", "rejected"),
        ("| Status | Date |\n|---|---|\n| Accepted | today |", "accepted"),
        ("| Option | Cost | Status |\n|---|---|---|\n| a | 1 | rejected |\n| b | 2 | chosen |", ""),
        ("## Statut\n\nRejeté", "rejected"),
        ("Status: Angenommen", "accepted"),
        ("## ステータス\n\n却下", "rejected"),
        ("Статус: Принято", "accepted"),
        ("## Status\n\n2020-01-01 Proposed\n2020-02-01 Accepted", "accepted"),
        ("## Status\n\n- Accepted (2020)\n- Deprecated (2023)", "deprecated"),
        ("Status: ~~rejected~~ accepted", "accepted"),
        ("Status: This record is accepted", "accepted"),
        ("Status: accepted\n\n### Option B\n\nStatus: rejected", "accepted"),
        ("Status: accepted\n\nSuperseded by: n/a", "accepted"),
        ("<!--\nStatus: rejected\n-->\n\n    status: rejected", ""),
        ("## Status\n\nProposed\n\nSupersedes ADR-0001\n\nFinal word is due.", "proposed"),
        ("## Status\n\nSupersedes ADR-0001", "accepted"),
        ("## Status\n\n- [ ] Rejected\n- [x] Proposed\n- [ ] Accepted", "proposed"),
        ("## Status\n\nAccepted, as the other was\nrejected as too costly.\n- Superseded by: N/A", "accepted"),
        ("Status: Accepted. May be superseded by ADR-0003 later.", "accepted"),
        ("## \N{PUSHPIN} Current Status\n\nRejected", "rejected"),
        ("**Decision status:** Rejected", "rejected"),
        ("Status - Rejected", "rejected"),
        ("Date: 2020-01-01 | Status: Rejected", "rejected"),
        ("| Date | Status |\n|---|---|\n| 2020 | Proposed |\n| 2021 | Rejected |", "rejected"),
        ("Status: Accepted -> Deprecated", "deprecated"),
        ("Status: Accepted (2020), deprecated (May 2022)", "deprecated"),
        ("Status: Superseded by ADR-0003, see its section 3", "superseded"),
        ("Status: To be approved", "unclear"),
        ("Status: Awaiting final sign-off", "unclear"),
        ("Status: not accepted", "unclear"),
        ("Status: on ice", "unclear"),
        ("Status: proposed | accepted | rejected", "unclear"),
        ("## Status\n\n## Context\n\nAccepted practice.", "unclear"),
    ],
)
def test_a_status_is_read_as_people_write_it(text, status):
    assert read(f"# Queue\n\n{text}\n").status == status


@pytest.mark.parametrize(
    ("text", "status", "links"),
    [
        ("Status: Superseded by ADR-3", "superseded", ["adr/3 supersedes adr/0002-queue"]),
        ("Status: Superseded in part by ADR-3, for 2 queues", "accepted", ["adr/0002-queue amended_by adr/3"]),
        ("Status: accepted, amended by [3](0003-a.md)", "accepted", ["adr/0002-queue amended_by adr/0003-a"]),
        ("- Supersedes [Partly async](0001-a.md)", "", ["adr/0002-queue supersedes adr/0001-a"]),
        ("This ADR partially supersedes ADR 1.", "", ["adr/1 amended_by adr/0002-queue"]),
        ("Replaces 3 old scripts.", "", []),
    ],
)
def test_supersession_may_be_whole_or_partial(text, status, links):
    record = read(f"# Queue\n\n{text}\n")
    assert (record.status, [link.name for link in record.links]) == (status, links)


def test_restructuredtext_has_fields_comments_and_samples():
    text = ".. :Status: accepted\n\n=====\nQueue\n=====\n\nSo::\n\n  status: draft\n\n:Status: Rejected\n"
    record = read_note("adr/0002-queue.rst", lay_out_restructured(text), Place.DECISION_RECORD)
    assert (record.title, record.status) == ("Queue", "rejected")


@pytest.mark.parametrize(
    ("path", "place"),
    [
        (".adr/1-a.md", Place.DECISION_RECORD),
        ("docs/adr/tests/1-a.md", Place.DECISION_RECORD),
        ("pkg/testdata/adr/1-a.md", None),
        ("web/.cursor/rules/deep/a.mdc", Place.RULES),
        (".github/copilot-instructions.md", Place.RULES),
        (".github/instructions/README.md", None),
    ],
)
def test_a_path_says_what_a_file_declares(path, place):
    assert place_of(path) is place
