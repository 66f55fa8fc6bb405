import pytest


@pytest.mark.slow
def test_workers_link_a_large_switch_as_one_process_does(repo, tmp_path, monkeypatch):
    repo.write({f"m{n}.py": f"from m{n + 1} import f as g\ndef f(): g()\n" for n in range(150)}).workspace.index()
    repo.write({f"m{n}.py": f"from m{n + 2} import f as g\ndef f(): g()\n" for n in range(101)})
    with monkeypatch.context() as patch:
        patch.setattr("kenning.link._WORTH_WORKERS", 0)
        switched = repo.graph()
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "again"))
    assert switched == repo.graph()


def test_bounds_on_memory_change_no_answer(tax, tmp_path, monkeypatch):
    def answers():
        return tax.graph(), tax.workspace.search("tax is rounded to cents", limit=None)

    with monkeypatch.context() as patch:
        patch.setattr("kenning.link.memory._MAX_RESULTS", 3)
        patch.setattr("kenning.store.index.postings._SEGMENT_BYTES", 1000)
        for number in range(12):
            tax.write({f"src/new{number % 5}.py": f"def rounded_{number}(): return 'tax' * {number}\n"})
            tax.workspace.index()
        bounded = answers()
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "again"))
    assert bounded == answers()
