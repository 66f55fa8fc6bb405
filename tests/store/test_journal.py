from kenning.graph.source import Source
from kenning.model.attribution import Attribution
from kenning.model.progress import silent
from kenning.worktree.location import locate


def test_an_announced_write_is_attributed_whichever_process_sees_it_first(tax):
    def write(store, _):
        journal = store.journal
        journal.announce("main", {"a.py": b"A = 1\n", "docs/tax.md": None}, Attribution("ada", "add a"))
        tax.write({"a.py": "A = 1\n", "by_hand.py": "B = 1\n"}).git("rm", "-q", "docs/tax.md")
        tax.workspace.index()
        paths = ("by_hand.py", "a.py", "docs/tax.md")
        return [journal.cut(journal.history("main", path)[0][0]) for path in paths]

    cuts = Source(locate(str(tax.root)), silent).maintain(write)
    assert [(each.cut, each.writer, each.reason) for each in cuts] == [(2, None, None), *[(3, "ada", "add a")] * 2]
