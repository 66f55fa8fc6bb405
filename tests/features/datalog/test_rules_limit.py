"""`rules` is bounded, as every answer is."""

from kenning.interfaces.cli import run


def test_rules_says_what_its_limit_cut(repo, capsys):
    whole = repo.workspace.rules().text.split("\n")
    assert run(["-C", str(repo.root), "rules", "--limit", "3"]) == 0
    assert capsys.readouterr().out.splitlines() == [*whole[:3], f"{len(whole) - 3} more; raise --limit, or use --all"]
