"""Which file a specifier names, by the repository's manifests."""

import json

import pytest

WORKSPACE = {"package.json": {"workspaces": ["packages/*", "!packages/old"]}}


def imported(repo, importer="app/main.ts"):
    _, edges = repo.graph()
    return [dst for src, rel, dst in edges if (src, rel) == (importer, "imports")]


def write(repo, files):
    repo.write({path: content if isinstance(content, str) else json.dumps(content) for path, content in files.items()})


def package(folder="packages/ui", **fields):
    return {f"{folder}/package.json": {"name": "@shop/ui", **fields}}


def config(**options):
    return {"compilerOptions": options}


CASES = {
    "a suffix is added": ("./cart", "app/cart.tsx", {"app/cart/index.ts": ""}),
    "a slash means the folder": ("./cart/", "app/cart/index.ts", {"app/cart.ts": ""}),
    "the root's index": ("..", "index.js", {}),
    ".js stands for .ts": ("./cart.js", "app/cart.ts", {"app/cart.js": ""}),
    ".mjs stands for .mts": ("./cart.mjs", "app/cart.mts", {}),
    "a bundler's query": ("./logo.svg?raw", "app/logo.svg", {}),
    "a folder's main": ("../lib", "lib/start.js", {"lib/package.json": {"main": "start"}, "lib/index.js": ""}),
    "baseUrl": ("cart", "src/cart.ts", {"tsconfig.json": config(baseUrl="src")}),
    "the longest pattern, then its next target": (
        "@/ui/button",
        "b/button.ts",
        {"jsconfig.json": config(paths={"@/*": ["./*"], "@/ui/*": ["./a/*", "./b/*"]}), "ui/button.ts": ""},
    ),
    "the last base wins, from its own folder": (
        "~",
        "conf/two.ts",
        {
            "app/tsconfig.json": {"extends": ["../conf/one.json", "../conf/two.json"]},
            "conf/one.json": config(paths={"~": ["./one.ts"]}),
            "conf/two.json": config(paths={"~": ["./two.ts"]}),
            "conf/one.ts": "",
        },
    ),
    "a base in a package, with configDir": (
        "~/cart",
        "app/src/cart.ts",
        {
            **WORKSPACE,
            **package(),
            "packages/ui/base.json": config(paths={"~/*": ["${configDir}/src/*"]}),
            "app/tsconfig.json": {"extends": "@shop/ui/base.json"},
        },
    ),
    "a referred project": (
        "@/cart",
        "app/cart.ts",
        {
            "tsconfig.json": {"references": [{"path": "./tsconfig.app.json"}]},
            "tsconfig.app.json": config(paths={"@/*": ["./app/*"]}),
        },
    ),
    "a pattern in exports": (
        "@shop/ui/icons/cart",
        "packages/ui/svg/cart.js",
        {**WORKSPACE, **package(exports={"./icons/*": {"import": "./svg/*.js"}})},
    ),
    "the source of what is yet to be built": (
        "@shop/ui",
        "packages/ui/code/start.ts",
        {
            **WORKSPACE,
            **package(main="made/start.js"),
            "packages/ui/tsconfig.json": config(outDir="made", rootDir="code"),
        },
    ),
    "pnpm": ("@shop/ui/a", "libs/x/ui/a.ts", {"pnpm-workspace.yaml": "packages:\n- 'libs/**'", **package("libs/x/ui")}),
    "a linked folder": (
        "ui",
        "ui/index.js",
        {"app/package.json": {"dependencies": {"ui": "file:../ui"}}, **package("ui")},
    ),
    "its own name": ("@shop/ui", "app/api.ts", package("app", exports="./api.ts")),
}
UNRESOLVED = {
    "a bare name is no sibling": ("cart", {"app/cart.ts": "", "cart.ts": ""}),
    "a path that leaves": ("../../cart", {"cart.ts": ""}),
    "a package outside the workspaces": (
        "@shop/ui",
        {**WORKSPACE, **package("packages/old"), "packages/old/index.ts": ""},
    ),
    "what exports hide": ("@shop/ui/a", {**WORKSPACE, **package(exports="./index.ts"), "packages/ui/a.ts": ""}),
    "a ring of bases": ("cart", {"tsconfig.json": {"extends": "./tsconfig.json"}}),
    "malformed manifests": ("#a", {"tsconfig.json": "{", "package.json": "[1]", "pnpm-workspace.yaml": "a: b: c"}),
    "fields of the wrong type": (
        "cart",
        {
            "tsconfig.json": config(paths=[1], baseUrl=2),
            "package.json": {"workspaces": 3, "dependencies": {"cart": []}},
        },
    ),
}


@pytest.mark.parametrize(("specifier", "target", "files"), CASES.values(), ids=CASES)
def test_a_specifier_names_its_file(repo, specifier, target, files):
    write(repo, {**files, target: "", "app/main.ts": f"import '{specifier}'"})
    assert imported(repo) == [target]


@pytest.mark.parametrize(("specifier", "files"), UNRESOLVED.values(), ids=UNRESOLVED)
def test_a_specifier_that_names_no_file_draws_no_edge(repo, specifier, files):
    write(repo, {**files, "app/main.ts": f"import '{specifier}'"})
    assert imported(repo) == []


def test_barrels_may_form_a_ring(repo):
    write(repo, {"a.ts": "export * from './b'", "b.ts": "export * from './a'; export const b = 1"})
    write(repo, {"app/main.ts": "import { b, missing } from '../a'"})
    assert sorted(imported(repo)) == ["a.ts", "b.ts::b"]


def test_imports_follow_each_change_to_a_manifest(repo):
    write(repo, {"app/main.ts": "import '@shop/ui'", "packages/ui/a.ts": "", "packages/ui/b.ts": "", "c.ts": ""})
    steps = [
        (WORKSPACE, []),
        (package(main="a.ts"), ["packages/ui/a.ts"]),
        (package(main="a.ts", exports="./b.ts"), ["packages/ui/b.ts"]),
        ({"tsconfig.json": {"extends": "./base.json"}}, ["packages/ui/b.ts"]),
        ({"base.json": config(paths={"@shop/ui": ["./c"]})}, ["c.ts"]),
        ({"app/tsconfig.json": {}, "package.json": {}}, []),
    ]
    for files, expected in steps:
        write(repo, files)
        assert imported(repo) == expected
