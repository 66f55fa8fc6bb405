"""Go, Java and Rust across files: what manifests decide, and that an update gives what a new index would."""

import random
from pathlib import Path

import pytest
from repository import Repository

SAMPLES = Path(__file__).parent.parent / "samples"


def certain_calls(repo):
    return {(src, dst) for (src, rel, dst), edge in repo.graph()[1].items() if rel == "calls" and edge["certain"]}


@pytest.mark.parametrize(
    ("language", "manifest", "old", "new", "call"),
    [
        ("go", "go.work", "./money", "", ("shop/cart/cart.go::Item.Total", "money/money.go::Round")),
        ("go", "money/go.mod", "/v2", "/v3", ("shop/cart/cart.go::Item.Total", "money/money.go::Round")),
        ("go", "shop/go.mod", "../rates", "../../rates", ("shop/main.go::main", "rates/rates.go::Rate")),
        ("rust", "Cargo.toml", '{ path = "money" }', '"1"', ("shop/src/cart.rs::len", "money/round.rs::round")),
        ("rust", "money/Cargo.toml", "[lib]", "[lib", ("shop/src/cart.rs::len", "money/round.rs::round")),
        ("rust", "shop/src/lib.rs", "mod pay;", "", ("shop/src/payments/all.rs::above", "shop/src/lib.rs::open")),
        ("java", "shop/Money.java", "shop;", "till;", ("shop/Item.java::Item.total", "shop/Money.java::Money.cents")),
    ],
)
def test_an_edge_goes_when_a_manifest_or_declaration_no_longer_gives_it(repo, language, manifest, old, new, call):
    assert call in certain_calls(repo.copy_from(SAMPLES / language))
    repo.replace(manifest, old, new)
    assert call not in certain_calls(repo)


def test_cargo_follows_renames_patches_and_old_paths(repo):
    repo.write(
        {
            "Cargo.toml": """
                [package]
                name = "app"
                [target.'cfg(unix)'.dependencies]
                cash = { package = "money", version = "1" }
                [patch.crates-io]
                money = { path = "fork" }
            """,
            "src/main.rs": "extern crate cash;\nmod a;\nmod b;\nfn main() { cash::round() }\n",
            "src/a.rs": "use b::g;\nfn f() { g() }\n",
            "src/b/mod.rs": "pub fn g() {}\n",
            "src/a/b.rs": "pub fn g() {}\n",
            "fork/Cargo.toml": '[package]\nname = "money"\n',
            "fork/src/lib.rs": "pub fn round() {}\n",
        }
    )
    assert certain_calls(repo) == {("src/main.rs::main", "fork/src/lib.rs::round"), ("src/a.rs::f", "src/b/mod.rs::g")}


@pytest.mark.parametrize("manifest", ["package = 1", "[package]\nname = 1\n[[lib]]\n[dependencies]\na = [1]", "\0"])
def test_a_malformed_cargo_manifest_leaves_the_modules_linked(repo, manifest):
    repo.write({"Cargo.toml": manifest, "src/lib.rs": "mod a;\nfn f() { a::g(); b::g() }", "src/a.rs": "fn g() {}"})
    assert certain_calls(repo) == {("src/lib.rs::f", "src/a.rs::g")}


def test_rings_of_embedding_and_of_globs_keep_their_edges(repo):
    repo.write(
        {
            "a.go": "package a\ntype A struct{ *B }\ntype B struct{ *A }\nfunc (B) F() {}\nfunc g(a A) { a.F() }\n",
            "src/lib.rs": "mod a;\npub use a::*;\nuse std::io;\nuse io::prelude::*;\nfn f() { g() }\n",
            "src/a.rs": "use super::*;\nuse E::*;\nenum E { V }\nimpl Clone for E {}\npub fn g() { f() }\n",
        }
    )
    rust = ("src/lib.rs::f", "src/a.rs::g")
    assert certain_calls(repo) == {("a.go::g", "a.go::B.F"), rust, rust[::-1]}


@pytest.mark.parametrize("language", ["go", "java", "rust"])
def test_an_update_gives_the_graph_of_a_new_index(repo, tmp_path, language):
    repo.copy_from(SAMPLES / language).graph()
    chance = random.Random(language)
    paths = repo.git("ls-files", "--others").split()
    texts = {path: repo.text(path) for path in paths}
    for step in range(6):
        for path in chance.sample(paths, 3):
            kept = [line for line in texts[path].split("\n") if chance.random() > 0.15]
            repo.write({path: chance.choice([texts[path], "\n".join(kept), "\n".join(kept)]).encode()})
            if chance.random() < 0.15:
                (repo.root / path).unlink()
            updated = repo.graph()
        assert updated == Repository(tmp_path / str(step)).copy_from(repo.root).graph()


def test_chains_too_long_to_follow_lose_only_their_own_edges(repo):
    steps = range(150)
    repo.write(
        {
            "A.java": "class C150 { void f() {} void g() { f(); } }\n"
            + "".join(f"class C{n} extends C{n + 1} {{ void h() {{ f(); }} }}\n" for n in steps),
            "a.go": "package a\n" + "".join(f"var v{n} = v{n + 1}.F()\n" for n in steps),
            "src/lib.rs": "".join(f"type T{n} = T{n + 1};\nimpl T{n} {{ fn f(self) {{ self.g() }} }}\n" for n in steps),
        }
    )
    assert ("A.java::C150.g", "A.java::C150.f") in certain_calls(repo)
