import pytest
from repository import ids

import kenning


def everything(workspace):
    return list(workspace.export()), workspace.context("tax on income").text, workspace.outline()


@pytest.mark.parametrize("moment", ["@1", "HEAD"])
def test_a_past_state_answers_as_it_did_then(tax, moment):
    then = everything(tax.write({"logo.png": b"\0"}).commit().workspace)
    tax.replace("src/tax.py", "round_cents", "cents")
    tax.write({"src/new.py": "def tax(): pass", "icon.png": b"\0"}).git("rm", "-q", "docs/tax.md", "logo.png")
    assert everything(tax.workspace) != then
    assert everything(kenning.Workspace(tax.root, at=moment)) == then


@pytest.mark.parametrize("moment", ["@1", "HEAD"])
def test_todays_scope_filters_the_past(tax, moment):
    tax.workspace.index()
    tax.write({".knowledge/config.toml": 'deny = ["docs/"]'})
    assert not any(
        "docs/" in each for each in ids(kenning.Workspace(tax.root, at=moment).search("rounded", limit=None))
    )


@pytest.mark.parametrize("moment", ["@99", "nowhere", "--output=x", ""])
def test_an_unknown_moment_is_a_bad_request(tax, moment):
    with pytest.raises(kenning.BadRequest):
        kenning.Workspace(tax.root, at=moment).outline()


def test_the_past_cannot_be_written_to(tax):
    assert tax.run("--at", "HEAD", "note", "new", "gotcha", "x").returncode == 2


def test_a_batch_reads_one_snapshot_and_each_request_fails_alone(tax):
    def edit_then_read(workspace):
        tax.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
        tax.workspace.index()
        return workspace.read("income_tax").items[0].text

    requests = [lambda each: each.read("nothing"), edit_then_read, lambda each: each.note.new("gotcha", "x")]
    unknown, read, write = tax.workspace.batch(requests).items
    assert (unknown.error.code, write.error.code) == ("unknown-id", "bad-request")
    assert "Decimal(0)" in read.result
