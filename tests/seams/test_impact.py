"""What `impact` makes of seams."""

from pathlib import Path

import pytest
from repository import ids


def project(name):
    parts = (
        each.partition("\n") for each in (Path(__file__).parent / f"projects/{name}.txt").read_text().split("=== ")
    )
    return {path: text for path, _, text in parts if path not in ("", "edges")}


def selected(repo, *changed, **options):
    answer = repo.workspace.impact(*changed, tests=True, **options)
    assert not answer.complete
    return sorted(each.rpartition("::")[2] for each in ids(answer))


@pytest.mark.parametrize(
    ("name", "changed", "tests"),
    [
        ("express_inline", "src/shelf.ts::remove", ["drop"]),
        ("flask_nested", "app/__init__.py::create_app.hello", ["test_hello"]),
        pytest.param("express_inline", "src/shelf.ts::find", ["add", "show"], marks=pytest.mark.slow),
        pytest.param("fastapi_factory", "app/routes/users.py::me", ["test_me"], marks=pytest.mark.slow),
        pytest.param("django_lists", "shop/views.py::CartView.post", ["ViewTests.test_cart"], marks=pytest.mark.slow),
        pytest.param("go_servers", "server.go::lift", ["TestTable"], marks=pytest.mark.slow),
        pytest.param("rails_specs", "Api.V1.LoansController.renew", ["Loans.renews"], marks=pytest.mark.slow),
        pytest.param("laravel_closures", "ReviewController.show", ["ApiTest.test_review"], marks=pytest.mark.slow),
        pytest.param("spring_kotlin", "Books.lend", ["BooksTest.lend"], marks=pytest.mark.slow),
    ],
)
def test_a_handler_selects_just_the_tests_that_request_it(repo, name, changed, tests):
    assert selected(repo.write(project(name)), changed) == tests


APP = {
    "app.py": """from flask import Flask, render_template
app = Flask(__name__)

@app.get("/books")
def books():
    return render_template("books.html")

@app.get("/cards")
def cards():
    return "cards"
""",
    "templates/books.html": """<a href="{{ url_for('cards') }}">Cards</a>\n""",
    "tests/test_app.py": """def visit(client, path):
    return client.get(path)

def test_books(client):
    visit(client, "/books")

def test_cards(client):
    client.get("/cards")
""",
}


def test_a_page_that_links_to_a_handler_is_affected_but_its_tests_are_not(repo):
    repo.write(APP)
    assert selected(repo, "app.py::cards") == ["test_cards"]
    answer = repo.workspace.impact("app.py::cards")
    assert "templates/books.html#1" in ids(answer)
    assert "app.py::books" not in ids(answer)
    assert not answer.complete


def test_a_template_selects_the_tests_of_its_view(repo):
    assert selected(repo.write(APP), "templates/books.html") == ["test_books"]


def test_a_test_that_computes_its_path_is_selected_for_every_handler(repo):
    repo.write(APP | {"tests/test_any.py": "def test_any(client, page):\n    client.get(page.url)\n"})
    assert selected(repo, "app.py::cards") == ["test_any", "test_cards"]


def test_a_route_that_moved_selects_the_test_of_its_old_path(repo):
    repo.write(APP).commit()
    repo.replace("app.py", '"/cards"', '"/passes"')
    assert selected(repo, diff="HEAD") == ["test_cards"]


def test_of_many_migrations_a_query_depends_on_those_of_its_columns(repo):
    columns = ("days", "fine", "card", "note")
    repo.write({f"migrations/{each}.up.sql": f"ALTER TABLE loans ADD COLUMN {each} INT;\n" for each in columns})
    repo.write({"migrations/days.down.sql": "ALTER TABLE loans DROP COLUMN days;\n"})
    repo.write({"migrations/first.sql": "CREATE TABLE loans (id INT);\n"})
    repo.write({"report.py": 'def worst(db):\n    return db.execute("SELECT max(days) FROM loans")\n'})
    repo.write({"models.py": 'class Loan(Base):\n    __tablename__ = "loans"\n'})
    reached = {(src.partition("::")[0], dst.partition("::")[0]) for src, _, dst in repo.graph()[1]}
    migrations = {(src, dst.removeprefix("migrations/")) for src, dst in reached if dst.startswith("migrations/")}
    assert {dst for src, dst in migrations if src == "report.py"} == {"first.sql", "days.up.sql"}
    assert {dst for src, dst in migrations if src == "models.py"} == {"first.sql", *(f"{c}.up.sql" for c in columns)}


def test_handlers_that_share_a_line_share_a_block_and_lose_no_call(repo):
    routes = "app.get('/a', (req, res) => {\n  one();\n}).get('/b', (req, res) => {\n  two();\n});\n"
    tests = "it('b', () => request(app).get('/b'));\n"
    repo.write({"app.js": "function one() {}\nfunction two() {}\n" + routes, "app.test.js": tests})
    assert selected(repo, "app.js::two") == ["b"]
