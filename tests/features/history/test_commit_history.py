"""What is read of git's commits: for `log` after a pull, across renames, and in clones that lack some."""

from itertools import pairwise
from pathlib import Path

import pytest
from repository import Repository

import kenning
from kenning.features.history import recent, recent_history, stated_reason
from kenning.graph.source import Source
from kenning.model.progress import silent
from kenning.worktree.location import locate

LIMIT = "def limit(weight):\n    return min(weight, 20)\n"
FILLER = "".join(f"ROUTE_{number} = {number}\n" for number in range(20))


@pytest.fixture
def post(repo):
    return repo.write({"parcel.py": LIMIT + "\n\n" + FILLER}).commit("Start")


def raise_limit(repo, *limits, path="parcel.py"):
    for old, new in pairwise(limits):
        repo.replace(path, f"weight, {old}", f"weight, {new}")
        repo.commit(f"Allow {new}")


def reasons(repo):
    return [item.reason for item in repo.workspace.log("limit").items]


def history(repo):
    with Source(locate(str(repo.root)), silent).now() as snapshot:
        return recent_history(snapshot, snapshot.commit())


def files(repo):
    return [sorted(commit.files) for commit in history(repo).commits]


def clone(repo, root, *options):
    repo.git("config", "uploadpack.allowfilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(root))
    return Repository(root, git=False)


def test_log_has_each_commit_that_came_between_two_reads(post):
    post.workspace.index()
    raise_limit(post, 20, 25, 30)
    assert reasons(post) == ["Allow 30", "Allow 25", "Start"]
    assert [item.cut for item in post.workspace.log("limit").items] == ["@2", None, "@1"]


def test_log_has_commits_that_undid_each_other_between_two_reads(post):
    post.workspace.index()
    raise_limit(post, 20, 25, 20)
    assert reasons(post) == ["Allow 20", "Allow 25", "Start"]


def test_log_gives_an_edit_once_though_it_was_committed_later(post):
    post.workspace.index()
    post.replace("parcel.py", "weight, 20", "weight, 25")
    post.workspace.index()
    post.commit("Allow 25")
    raise_limit(post, 25, 30)
    assert [(item.cut, item.reason) for item in post.workspace.log("limit").items] == [
        ("@3", "Allow 30"),
        ("@2", None),
        ("@1", "Start"),
    ]


def test_log_puts_an_uncommitted_edit_after_the_commits_that_came_with_it(post):
    post.workspace.index()
    raise_limit(post, 20, 25)
    post.replace("parcel.py", "weight, 25", "weight, 30")
    assert reasons(post) == [None, "Allow 25", "Start"]


def test_diff_compares_states_from_before_a_rename(post):
    raise_limit(post, 20, 25)
    post.git("mv", "parcel.py", "packet.py")
    post.commit()
    (changed,) = post.workspace.diff("HEAD~2", "HEAD~1", for_="packet.py::limit").items
    assert changed.id == "parcel.py::limit"


@pytest.mark.parametrize(
    ("option", "lack"), [("--filter=blob:none", "partial"), ("--filter=tree:0", "partial"), ("--depth=1", "shallow")]
)
def test_a_clone_says_what_it_lacks_and_fetches_nothing(post, tmp_path, option, lack):
    raise_limit(post, 20, 25, 30)
    cloned = clone(post, tmp_path / "clone", option)
    objects = cloned.git("count-objects", "-v")
    log, why = cloned.workspace.log("limit"), cloned.workspace.why("limit")
    assert [item.change for item in log.items] == [kenning.Difference.SEEN]
    assert lack in log.gaps[0] and lack in why.gaps[0] and not why.commits
    assert history(cloned).gaps
    assert cloned.git("count-objects", "-v") == objects


def test_a_file_is_followed_across_a_rename_with_an_edit(post):
    raise_limit(post, 20, 25)
    post.git("mv", "parcel.py", "packet.py")
    raise_limit(post, 25, 30, path="packet.py")
    post.write({"parcel.py": "other = 1\n"}).commit()
    assert files(post) == [["parcel.py"], ["packet.py"], ["packet.py"]]


def test_a_file_is_not_followed_to_a_name_that_is_denied(post):
    raise_limit(post, 20, 25)
    post.git("mv", "parcel.py", "packet.py")
    post.commit()
    assert files(post) == [[], ["packet.py"]]
    post.write({".knowledge/config.toml": 'deny = ["parcel.py"]\n'})
    assert files(post) == [[], []]


def test_git_is_asked_only_about_new_commits(post, monkeypatch):
    raise_limit(post, 20, 25, 30)
    history(post)
    raise_limit(post, 30, 35)
    asked, ask = [], recent._ask
    monkeypatch.setattr(recent, "_ask", lambda git, ids, renames: asked.extend(ids) or ask(git, ids, renames))
    assert len(history(post).commits) == 3
    assert asked == post.git("rev-parse", "HEAD").split()


def test_the_cache_changes_no_answer_even_when_it_is_damaged_or_history_is_rewritten(post):
    raise_limit(post, 20, 25, 30)
    history(post)
    post.git("reset", "-q", "--hard", "HEAD~")
    post.write({"other.py": "x = 1\n"}).commit()
    warm = history(post)
    (Path(post.workspace.status().store) / "index" / "commits.cache").write_bytes(b"rubbish" * 1000)
    assert history(post) == warm and files(post) == [["other.py"], ["parcel.py"]]


def test_only_the_latest_commits_are_read(post, monkeypatch):
    raise_limit(post, 20, 25, 30, 35)
    monkeypatch.setattr(recent, "MAX_COMMITS", 2)
    assert len(history(post).commits) == 2


def test_git_settings_change_nothing(post):
    post.git("mv", "parcel.py", "päckchen.py")
    raise_limit(post, 20, 25, path="päckchen.py")
    for name, value in {"diff.renames": "false", "i18n.logOutputEncoding": "UTF-16", "color.ui": "always"}.items():
        post.git("config", name, value)
    assert files(post) == [["päckchen.py"]]
    assert [each.subject for each in post.workspace.why("limit").commits] == ["Allow 25", "Start"]


def test_forget_reaches_the_paths_that_are_remembered(post):
    post.write({"merger-with-acme.txt": "x\n"}).commit()
    post.git("rm", "-q", "merger-with-acme.txt")
    post.commit()
    history(post)
    assert b"merger-with-acme" in post.store_bytes()
    post.workspace.journal.forget(text="merger-with-acme")
    assert b"merger-with-acme" not in post.store_bytes()


def test_a_stated_reason_is_the_latest_message_with_a_body(post):
    post.replace("parcel.py", "min(weight, 20)", "min(weight + 1, 20)")
    post.commit("Count the box\n\nCouriers weigh it too.\n\nSigned-off-by: Test <test@example.com>")
    post.replace("parcel.py", "20)", "25)")
    post.commit("Allow 25")
    with Source(locate(str(post.root)), silent).now() as snapshot:
        reason = stated_reason(snapshot, snapshot.block("parcel.py::limit"))
    assert (reason.subject, reason.body) == ("Count the box", "Couriers weigh it too.")


def test_of_a_sweep_only_the_renames_count(post):
    raise_limit(post, 20, 25)
    post.git("mv", "parcel.py", "packet.py")
    post.write({f"n{number}.txt": "" for number in range(recent.SWEEP)}).commit()
    assert files(post) == [[], ["packet.py"]]
    assert [commit.size for commit in history(post).commits] == [recent.SWEEP + 1, 1]
