"""Starting a server takes a second, so each test goes through several steps of one sitting."""

import pytest
from editor import editing
from pygls.exceptions import JsonRpcException
from repository import freshness, note, problems

import kenning

TAX, TESTS, PAGE = "src/tax.py", "tests/test_tax.py", "docs/why.md"
GOTCHA = ".knowledge/entities/gotcha-rounding.md"
ROUND, INCOME = "src/tax.py::round_cents", "src/tax.py::income_tax"


@pytest.fixture
def noted(tax):
    tax.write(
        {
            PAGE: "# Why\n\n## Sums\n\nSee `income_tax`, and [[gotcha-rounding]].\n\n## Cents\n\nWe call `round_cents` once, in [the code](../src/tax.py).\n"
        }
    )
    tax.workspace.note.new("gotcha", "rounding", anchor=ROUND, text="Half goes to even. ![x](http://x/y.png) <b>")
    tax.workspace.note.new("decision", "marginal", anchor=INCOME, text="Each rate applies to its own slice.")
    return tax.commit("Explain the tax")


def titles(editor, path):
    return {line: [each.title for each in commands] for line, commands in editor.lenses(path).items()}


def test_lenses_and_hover_say_why_a_definition_is_there(noted):
    noted.write({"src/fees.py": "def fee():\n    return 1\n\n\ndef quiet():\n    return 2\n"}).commit()
    draft = kenning.Workspace(noted.root, writer="robot").draft
    draft.write("fee", "def fee():\n    return 3\n")
    with editing(noted.root) as editor:
        assert editor.execute("kenning.overview")["drafts"] == [{"writer": "robot", "changes": 1, "stale": False}]
        draft.commit(reason="fees went up")
        ((line, (credit,)),) = titles(editor, "src/fees.py").items()
        assert line == "def fee():" and credit.endswith("by robot: fees went up")

        editor.open(TAX)
        lenses = editor.lenses(TAX)
        assert list(lenses) == ["def income_tax(income):", "def round_cents(amount):"]
        notes, docs, tests, history = lenses["def income_tax(income):"]
        assert [notes.title, docs.title, tests.title] == ["1 decision", "1 section (1 by name)", "2 tests"]
        assert history.title.startswith("added ") and history.title.endswith(" by Test: change")
        for part in (notes, docs, tests):
            editor.run(part)
        assert editor.shown == [".knowledge/entities/decision-marginal.md", PAGE, TESTS]
        assert editor.choices == [f"{TESTS}::test_high_earner", f"{TESTS}::test_low_earner"]
        editor.run(history)
        assert editor.choices == [history.title]

        shown = editor.hover(TAX, "return round_", "cents")
        assert "valid: confirmed by a model" in shown and r"!\[x\](http://x/y.png) \<b\>" in shown
        assert "own slice" in editor.hover(TAX, "tax = Dec") and editor.hover(TAX, "def take_") is None

        editor.type(TAX, "def round_cents(amount):\n", "# Moved down.\n\ndef round_cents(amount):\n    amount += 0\n")
        assert titles(editor, TAX)["def round_cents(amount):"][0] == "1 gotcha (1 unverified)"
        assert "unverified: src/tax.py::round_cents changed" in editor.hover(TAX, "def round")
        editor.save(TAX)
        editor.hover(TAX, "def round")
        noted.commit("Add nothing")
        assert titles(editor, TAX)["def round_cents(amount):"][-1].endswith("by Test: Add nothing")


def test_typing_is_judged_and_mended_before_it_is_saved(noted):
    with editing(noted.root) as editor:
        editor.open(TAX)
        editor.expect(TAX)
        editor.type(TAX, '"0.01"', '"0.1"')
        assert editor.expect(TAX, ("stale", "round_cents"))[0].startswith("this edit makes gotcha-rounding stale")
        assert [each["id"] for each in editor.execute("kenning.overview")["stale"]] == ["gotcha-rounding"]
        assert b'"0.1"' not in noted.store_bytes() and problems(noted) == []

        editor.run(editor.actions(TAX, "amount.quan")["Confirm gotcha-rounding"])
        editor.expect(TAX)
        editor.save(TAX)
        assert noted.workspace.note.list(type="gotcha").items[0].why == "confirmed by a person"

        editor.type(TAX, "income_tax", "levy")
        editor.expect(TAX, ("lost-anchor", "levy"))
        assert "src/tax.py::income_tax is now src/tax.py::levy" in editor.expect(PAGE, ("leftover", "income_tax"))[0]
        editor.run(editor.actions(TAX, "def le")["Re-anchor decision-marginal on src/tax.py::levy"])
        editor.expect(TAX)
        editor.close(TAX)
        editor.expect(PAGE)
        assert problems(noted) == [("decision-marginal", "lost-anchor")]

        for _ in range(2):
            editor.run(editor.actions(TAX, "def take")["Write a gotcha on src/tax.py::take_home"])
        assert editor.shown == [f".knowledge/entities/gotcha-take-home{end}.md" for end in ("", "-2")]
        assert freshness(noted)["gotcha-take-home"] == "valid"
        with pytest.raises(JsonRpcException, match="no block is named 'gotcha-none'"):
            editor.execute("kenning.confirm", "gotcha-none")

        editor.open(GOTCHA)
        editor.expect(GOTCHA)
        noted.replace(TAX, '"0.1"', '"1"')  # As another program would.
        editor.expect(GOTCHA, ("stale", "Rounding"))


def test_a_rename_is_one_change_that_keeps_its_edges(noted):
    noted.workspace.link("docs/tax.md#marginal-rates", "documents", INCOME)
    noted.commit()
    with editing(noted.root) as editor:
        editor.open(TAX, TESTS)
        editor.expect(TAX)
        cuts, edges = (
            len(noted.workspace.log().items),
            {(each.src, each.rel) for each in noted.workspace.refs(INCOME).items},
        )
        for path in (TESTS, TAX):
            editor.type(path, "income_tax", "levy")
        editor.save(TESTS, TAX)
        editor.close()
        (message,) = editor.until(lambda: editor.messages)
        assert message == f"Kenning: renamed {INCOME} to src/tax.py::levy. Prose left behind: {PAGE}:5"
        latest, *earlier = noted.workspace.log().items
        assert (len(earlier), latest.writer, latest.reason) == (cuts, "editor", f"renamed {INCOME} to src/tax.py::levy")
        kept = {(each.src, each.rel) for each in noted.workspace.refs("levy").items}
        assert edges - kept == {("docs/why.md#sums", "mentions")} and problems(noted) == []

        editor.rename(TAX, "src/levies.py")
        editor.until(lambda: editor.messages[1:])
        assert editor.messages[1].endswith(f"to src/levies.py. Prose left behind: docs/tax.md:5, {PAGE}:9")
        assert len(noted.workspace.log().items) == cuts + 2 and problems(noted) == []
        assert "src/levies.py::round_cents" in noted.text(GOTCHA)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_prose_is_navigated_at_the_right_places(noted, encoding):
    page = "docs/naïve 😀.md"
    text = "\ufeff# T\x0c\u2028\r\n\r\n😀é [[gotcha-rounding]] 😀 [[nowhere]] [a](tax.md#gone) [b](tax.md#rounding) [c](../src) `take_home`\r\n"
    noted.write(
        {
            page: text.encode(),
            **note(
                "decision-far", "## Relations\n- depends_on: gotcha-rounding", anchors="[src/tax.py, src/tax.py::gone]"
            ),
        }
    )
    far = ".knowledge/entities/decision-far.md"
    with editing(noted.root, encoding) as editor:
        editor.open(page, far)
        editor.expect(page, ("broken-link", "nowhere"), ("broken-link", "tax.md#gone"))
        editor.expect(far, ("lost-anchor", "src/tax.py::gone"))
        assert editor.definitions(page, "[[gotcha") == editor.definitions(far, "on: got") == [(GOTCHA, "Rounding")]
        assert editor.definitions(page, "#round") == [("docs/tax.md", "Rounding")]
        assert editor.definitions(page, "`take") == [(TAX, "take_home")]
        assert "Half goes to even" in editor.hover(page, "[[gotcha")
        assert editor.references(GOTCHA, "Half") == [(each, "gotcha-rounding") for each in (far, page, PAGE)]
        assert editor.references(TAX, "def round") == [(GOTCHA, ROUND), (PAGE, "round_cents")]

        editor.type(page, "[[nowhere]]", "[[round")
        assert editor.completions(page, "😀 [[round") == {"gotcha-rounding": "round", ROUND: "round"}
        assert editor.completions(page, "`take_home`") is None
        editor.type(far, "::gone", "::inc")
        assert editor.completions(far, "::inc") == {INCOME: "src/tax.py::inc"}
        assert editor.completions(far, "depends_on: gotcha-r") == {"gotcha-rounding": "gotcha-r"}


def test_what_is_out_of_scope_is_not_looked_at_and_a_bad_config_is_said_once(noted):
    config = ".knowledge/config.toml"
    noted.write(
        {
            config: 'deny = ["private/"]\n',
            "private/plan.md": "[[nowhere]] `round_cents`\n",
            "../outside.md": "[[gotcha-rounding]]\n",
        }
    )
    with editing(noted.root) as editor:
        editor.open("private/plan.md", "../outside.md", TAX)
        editor.expect(TAX)
        assert list(editor.diagnostics) == [TAX]
        assert editor.hover("private/plan.md", "`round") is editor.hover("../outside.md", "[[got") is None

        noted.write({config: "deny = ["})
        assert editor.hover(TAX, "def round") is editor.hover(TAX, "def round") is None
        (message,) = editor.messages
        assert "config.toml" in message
        noted.write({config: ""})
        assert "Half goes" in editor.hover(TAX, "def round")
