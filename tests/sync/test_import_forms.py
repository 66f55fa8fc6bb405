"""Imports and members that only a bundler, a generator or a link explains."""

import pytest
from repository import ids

MONEY = "export function euros() { return 1 }\n"


def users(repo, name):
    return {item.src: item.certain for item in repo.workspace.refs(name).items if "::" in item.src}


def page(specifier):
    return f"import {{ euros }} from '{specifier}'\nexport const shown = () => euros()\n"


@pytest.mark.parametrize(
    ("config", "text", "specifier"),
    [
        ("vite.config.ts", "export default defineConfig({ resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } } })", "@/lib/money"),
        ("vite.config.js", "const alias = [{ find: /^~/, replacement: `${__dirname}/src/` }, { find: 'cash', replacement: '/src/lib' }]; export default { resolve: { alias } }", "~lib/money"),
        ("vite.config.js", "export default { resolve: { alias: [{ find: 'cash', replacement: '/src/lib' }] } }", "cash/money"),
        ("build/webpack.base.js", "const src = path.join(__dirname, '..', 'src'); module.exports = { resolve: { alias: { cash$: src + '/lib/money.js' } } }", "cash"),
        ("config/vite.config.mjs", "export default { resolve: { alias: { '@': path.resolve(process.cwd(), 'src') } } }", "@/lib/money"),
        ("vite.config.js", "export default {}", "/src/lib/money.js"),
        ("vue.config.js", "module.exports = {}", "@/lib/money"),
        ("vue.config.js", "exports.chainWebpack = (c) => c.resolve.alias.set('a', 'b').set('cash', resolve('src/lib'))", "cash/money"),
        ("next.config.js", "exports.webpack = (c) => { c.resolve.alias['~'] = path.join(__dirname, 'src') }", "~/lib/money"),
        ("webpack.config.js", "const own = { cash: './src/lib' }; config.resolve.alias = { ...others, ...own }", "cash/money"),
        ("webpack.config.js", "module.exports = { resolve: { modules: ['node_modules', path.resolve('src')] } }", "lib/money"),
        ("webpack.mix.js", "mix.alias({ '@': path.join(__dirname, 'src') })", "@/lib/money"),
        ("svelte.config.js", "export default { kit: {} }", "$lib/money"),
        ("svelte.config.js", "export default { kit: { alias: { '$cash/*': 'src/lib/*' } } }", "$cash/money"),
        ("jest.config.js", "module.exports = { moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } }", "@/lib/money"),
        ("package.json", '{"jest": {"moduleNameMapper": {"^cash$": "<rootDir>/src/lib/money"}}}', "cash"),
    ],
)  # fmt: skip
def test_an_alias_holds_in_its_own_package(repo, config, text, specifier):
    files = {"package.json": "{}", config: text, "src/lib/money.js": MONEY, "src/page.js": page(specifier)}
    repo.write({"web/" + path: content for path, content in files.items()} | {"other/page.js": page(specifier)})
    assert users(repo, "euros") == {"web/src/page.js::shown": True}


def test_an_edited_alias_moves_its_edges(repo):
    config = "export default { resolve: { alias: { cash: './old' } } }"
    repo.write({"vite.config.js": config, "old.js": MONEY, "new.js": MONEY, "page.js": page("cash")}).workspace.index()
    repo.replace("vite.config.js", "old", "new")
    assert (users(repo, "old.js::euros"), users(repo, "new.js::euros")) == ({}, {"page.js::shown": True})


@pytest.mark.parametrize(
    "files",
    [
        {"a/package.json": '{"name": "cash", "main": "m.js"}', "a/m.js": MONEY, "b/page.js": page("cash")},
        {"a/go.mod": "module x.org/cash\n", "a/m.go": "package cash\nfunc euros() {}\n", "b/go.mod": "module b\n", "b/b.go": 'package b\nimport "x.org/cash"\nfunc shown() { cash.euros() }\n'},
        {"a/Cargo.toml": '[package]\nname = "my-cash"', "a/src/lib.rs": "pub fn euros() {}", "b/Cargo.toml": '[package]\nname = "b"\n[dependencies]\nmy-cash = "1"', "b/src/lib.rs": "use my_cash::euros;\nfn shown() { euros() }"},
    ],
)  # fmt: skip
def test_a_package_that_only_its_name_leads_to_gets_guesses_if_it_is_another_repository(repo, files):
    assert users(repo.write(files), "euros") == {}
    repo.git("init", "-q", "a")
    assert [(src.partition("::")[2], sure) for src, sure in users(repo, "euros").items()] == [("shown", False)]


@pytest.mark.parametrize(
    ("suffix", "till", "desk"),
    [
        ("java", "package p; class Till { static void euros() {} }", "package p; class Desk { void f() { Till.euros(); } }"),
        ("php", "<?php namespace App; class Till { static function euros() {} }", "<?php namespace App; class Desk { function f() { Till::euros(); } }"),
        ("rb", "class Till\n  def self.euros; end\nend", "class Desk\n  def f\n    Till.euros\n  end\nend"),
    ],
)  # fmt: skip
def test_a_repositorys_own_class_hides_that_of_another(repo, suffix, till, desk):
    repo.write({f"a/Till.{suffix}": till, f"a/Desk.{suffix}": desk, f"b/Till.{suffix}": till}).git("init", "-q", "a")
    assert users(repo, f"a/Till.{suffix}::Till.euros") == {f"a/Desk.{suffix}::Desk.f": True}
    assert users(repo, f"b/Till.{suffix}::Till.euros") == {}


def test_a_method_that_a_rust_trait_lends_to_a_librarys_type_is_guessed_where_the_trait_is_seen(repo):
    lib = "mod desk; mod other;\npub trait Loud { fn shout(&self) {} }\nimpl Loud for str {}\n"
    call = "fn call(title: &str) { title.shout() }\n"
    repo.write(
        {"src/lib.rs": lib, "src/desk.rs": "use crate::Loud;\n" + call, "src/other.rs": "use std::io::Write;\n" + call}
    )
    assert users(repo, "shout") == {"src/desk.rs::call": False}


@pytest.mark.parametrize(
    "code",
    [
        "import rates from './rates.json'\nexport const fine = (day) => rates[day]",
        "import { daily } from './rates.json'\nexport const fine = () => daily",
        "const rates = require('./rates')\nexports.fine = () => rates.daily",
    ],
)
def test_a_change_to_an_imported_json_file_selects_the_tests_of_its_users(repo, code):
    test = "import { fine } from './fine'\nit('fines', () => fine())\nit('idles', () => 1)\n"
    repo.write({"rates.json": '{\n"daily": 50\n}', "fine.js": code, "fine.test.js": test}).commit()
    repo.replace("rates.json", "50", "60")
    assert ids(repo.workspace.impact(diff="HEAD", tests=True)) == ["fine.test.js::fines"]


def test_an_import_follows_links_while_they_stay_inside_and_in_scope(repo, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "money.js").write_text(MONEY)
    specifiers = {"folder": "./shared/money", "file": "./cash", "out": "./far/money", "ring": "./ring/money"}
    repo.write({"common/money.js": MONEY, **{f"web/{name}.js": page(each) for name, each in specifiers.items()}})
    for name, target in {"shared": "../common", "cash.js": "shared/money.js", "far": outside, "ring": "ring/a"}.items():
        (repo.root / "web" / name).symlink_to(target)
    assert users(repo.commit(), "euros") == {"web/folder.js::shown": True, "web/file.js::shown": True}
    assert len(repo.json("--at", "HEAD", "refs", "euros", "--rel", "calls")["items"]) == 2
    repo.write({".knowledge/config.toml": 'deny = ["web/shared"]'})
    assert users(repo, "euros") == {}


def test_a_python_project_that_is_one_module_is_imported_by_its_name(repo):
    project = {"cash/pyproject.toml": '[project]\nname = "Cash"', "cash/cash.py": "def euros(): ...\n"}
    repo.write({**project, "app/main.py": "from cash import euros\ndef shown():\n    euros()\n"})
    assert users(repo, "euros") == {"app/main.py::shown": True}


def test_a_python_package_is_imported_through_a_link(repo):
    main = "from cash.money import euros\ndef shown():\n    euros()\n"
    repo.write(
        {"common/__init__.py": "", "common/money.py": "def euros(): ...\n", "app/main.py": main}
    ).workspace.index()
    (repo.root / "app/cash").symlink_to("../common")
    assert users(repo, "euros") == {"app/main.py::shown": True}


def test_a_header_is_included_through_a_link(repo):
    main = '#include "shared/money.h"\nint shown(void) { return euros(); }\n'
    repo.write({"common/money.h": "static int euros(void) { return 1; }\n", "app/main.c": main})
    (repo.root / "app/shared").symlink_to("../common")
    assert users(repo, "euros") == {"app/main.c::shown": True}


def test_a_chain_passes_through_what_lombok_or_a_record_generates(repo):
    desk = """
        class Desk {
          boolean got(Member m) { return m.getCard().isValid(); }
          boolean built() { return Member.builder().card(null).build().withCard(null).getCard().isValid(); }
          boolean chained(Hold h) { return h.setOpen(true).getMember().getCard().isValid(); }
          boolean listed(Tier t) { return t.getCard().isValid(); }
          boolean recorded(Loan l) { return l.card().isValid(); }
        }
    """
    types = {
        "Card": "class Card { boolean isValid() { return true; } }",
        "Member": "import lombok.*; @Value @Builder @With class Member { Card card; }",
        "Hold": "import lombok.*; @Data @Accessors(chain = true) class Hold { boolean isOpen; Member member; }",
        "Tier": "@lombok.Getter enum Tier { GOLD; Card card; }",
        "Loan": "record Loan(Card card) {}",
    }
    repo.write({f"{name}.java": text for name, text in {**types, "Desk": desk}.items()})
    assert users(repo, "isValid") == {
        f"Desk.java::Desk.{name}": True for name in ("got", "built", "chained", "listed", "recorded")
    }


def test_an_extension_method_has_the_callers_that_have_its_receiver(repo):
    extensions = """
        namespace Lib;
        public interface IDue {}
        public class Loan : IDue { public int Days() => 1; }
        public class Card { public int Fine() => 0; }
        public static class Extensions {
          public static Loan Renewed(this Loan loan, int days) => loan;
          public static int Fine(this IDue due) => 50;
          public static string Stamped(this string text) => text;
        }
    """
    desk = """
        namespace Lib;
        class Desk {
          int Settle(Loan loan) => loan.Renewed(7).Fine();
          int Plain(Loan loan) => Extensions.Fine(loan);
          int Other(Card card) => card.Fine();
          string Print(string title) => title.Stamped();
        }
    """
    repo.write({"Extensions.cs": extensions, "Desk.cs": desk})
    assert users(repo, "Renewed") == {"Desk.cs::Desk.Settle": True}
    assert users(repo, "Extensions.Fine") == {"Desk.cs::Desk.Settle": True, "Desk.cs::Desk.Plain": True}
    assert list(users(repo, "Stamped")) == ["Desk.cs::Desk.Print"]


def test_a_method_that_is_passed_on_from_an_unknown_value_is_guessed_if_nothing_shares_its_name(repo):
    shelf = "class Shelf:\n    def count_books(self): ...\n    def due_date(self): ...\nclass Loan:\n    due_date = 0\n"
    repo.write({"shelf.py": shelf, "clerk.py": "def later(pool, it):\n    pool.submit(it.count_books, it.due_date)\n"})
    assert (users(repo, "count_books"), users(repo, "Shelf.due_date")) == ({"clerk.py::later": False}, {})
