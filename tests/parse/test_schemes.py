"""Users commit fingerprints. If a digest changes while its sample does not, the scheme needs a new name."""

import pytest
from repository import PROJECT

from kenning.model.blocks import primary
from kenning.parse.fingerprints import fingerprint, fingerprints
from kenning.parse.languages import parse

PINNED = {
    "c/src/cart.c": "c1:81cf6768d5406409b7d4",
    "cpp/src/cart.cc": "c1:d23be807044ce8ff2741",
    "cpp/include/shop/cart.h": "c1:9ff338f0aeec32a7fea2",
    "csharp/src/Cart.cs": "cs1:7771112f2197d73cb193",
    "data/settings.jsonc": "json1:a6feafdda3c1e4e9930f",
    "data/settings.toml": "toml1:f6c36887ab6837a7c7c8",
    "data/settings.yaml": "yaml1:8376e204c750e5f3ac77",
    "go/shop/cart/cart.go": "go1:6beb228139cf0519ad03",
    "go/shop/cart/total.go": "go1:82625615182c0e11e129",
    "java/shop/Cart.java": "java1:f064c0a0cb6a5731e967",
    "javascript/lib/cart/index.js": "js1:ee1ae259c07ba84a0380",
    "javascript/app.jsx": "js1:33bccf2386187b6d7209",
    "markdown/README.md": "md1:542d6d99c595c2384356",
    "mdx/guide.mdx": "mdx1:7371b7dc0100b12ffa4c",
    "php/src/Cart.php": "php1:26d46914a60d535e24aa",
    "python/src/shop/cart.py": "py1:9fccfe632df250e1038c",
    "restructured/NOTICE.txt": "text1:b44096665cd2294312b3",
    "restructured/docs/index.rst": "rst1:542bf920208af483f9f2",
    "ruby/lib/shop/cart.rb": "rb1:ab3e5d519a9fcfe44ff9",
    "rust/shop/src/cart.rs": "rs1:149196d42cc046e9af8c",
    "scheme/shop/cart.sld": "scm1:01bcb123356cd40810a4",
    "typescript/src/cart.ts": "js1:cae32bcd53cf8f26ccd4",
    "typescript/src/view.tsx": "js1:5219da62c71208f3cd7e",
    "css/cart.css": "css1:6d88c7c95be7e9292070",
    "dockerfile/Dockerfile": "docker1:1985a880aa723a931664",
    "elixir/lib/cart.ex": "ex1:8c492d6fa780eeff9bb2",
    "haskell/src/Shop/Cart.hs": "hs1:a6f65850ec6b3fc0f1b0",
    "hcl/main.tf": "hcl1:0514e0f09f04bdc96189",
    "julia/src/Shop.jl": "jl1:ba26f96a2fa23300850b",
    "kotlin/shop/Cart.kt": "kt1:af34cd12ff17998c716d",
    "lua/lua/shop/cart.lua": "lua1:c498bfb3cb9899c2d0a0",
    "make/Makefile": "make1:9a1806e657cec0142832",
    "objc/Shop/Cart.m": "objc1:e1575414f6668ef7ba1e",
    "ocaml/lib/cart.ml": "ml1:1bc1e12b0ff70e9a3fd8",
    "perl/lib/Shop/Cart.pm": "pl1:2b37ae9602544cafdc37",
    "powershell/Cart.ps1": "ps1:2a5cd99e1abf0a6a79ef",
    "scala/shop/Cart.scala": "scala1:dada44e252711696968e",
    "shell/bin/cart.sh": "sh1:b5f50115f5f731e14bf1",
    "solidity/src/Cart.sol": "sol1:2da328a54378083c6155",
    "sql/migrations/001_carts.sql": "sql1:28921338f57e48c56b6c",
    "swift/Sources/Shop/Cart.swift": "swift1:f48e305d2d4624ca0fc9",
    "zig/src/cart.zig": "zig1:5960d8a255127ed8d178",
}


@pytest.mark.parametrize("path", PINNED)
def test_a_scheme_gives_the_fingerprints_that_it_always_has(path):
    text = (PROJECT / "tests/samples" / path).read_text()
    found = fingerprints(text, primary(parse(path, text).blocks[1:]))
    assert fingerprint(found[0].partition(":")[0], found) == PINNED[path]
