"""Blocks and fingerprints of JavaScript and TypeScript. The annotated samples cover their edges."""

import textwrap

import pytest

from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse


def blocks_of(path, text):
    parsed = parse(path, textwrap.dedent(text).lstrip("\n"))
    assert parsed.problem is None
    return {block.id.removeprefix(f"{path}::"): block for block in parsed.blocks[1:]}


def prints(text, path="a.tsx"):
    parsed = parse(path, text)
    assert parsed.problem is None
    return dict(zip((block.id for block in parsed.blocks), fingerprints(text, parsed.blocks), strict=True))


@pytest.mark.parametrize(
    ("written", "formatted"),
    [
        ("function f(a,b){return a+b}", "/** Adds. */\nfunction f(\n  a, // first\n  b,\n) {\n  return (a + b);\n};\n"),
        ("const f = x => new Cart", "const f = (x) => new Cart();"),
        ("""const s = 'it\\'s "so"'""", '''const s = "it's \\"so\\""'''),
        ("const o = {'a': 1, b: [1,2,]}", "const o = {\r\n  a: 1,\r\n  b: [1, 2],\r\n};"),
        ("const n = [.50, 5., 1E+3, 0XAB, 10.0, /a/mg]", "const n = [0.5, 5, 1e3, 0xab, 10, /a/gm];"),
        ("const t = a && (b && c), u = 1", "const t = a && b && c,\n  u = 1;"),
        ("type T = A | (B)", "type T =\n  | A\n  | B;"),
        ("interface I { a: A, f(): void }", "interface I {\n  a: A;\n  f(): void;\n}"),
        ("class C { @d a() {} b = 1 }", "class C {\n  @d\n  a() {}\n\n  b = 1;\n}"),
        (
            "const V = () => <p id='a'>one two <b>x</b></p>",
            'const V = () => (\n  <p id="a">\n    one\n    two{" "}\n    <b>x</b>\n    {/* why */}\n  </p>\n);',
        ),
        ("const q = gql`{ a { b } }`", "const q = gql`\n  {\n    a {\n      b\n    }\n  }\n`;"),
    ],
)
def test_formatting_and_comments_change_no_fingerprint(written, formatted):
    assert prints(written) == prints(formatted)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(a + b) * c", "a + b * c"),
        ("(a || b) && c", "a || (b && c)"),
        ("10", "100"),
        ("1.05", "1.5"),
        ("'a b'", "'a  b'"),
        ("'a'", "a"),
        ("`a b`", "`ab`"),
        ("[, a]", "[a]"),
        ("g(a)(b)", "g(a, b)"),
        ("g(a, b)", "g((a, b))"),
        ("a?.b", "a.b"),
        ("() => { return a }", "() => { return\na }"),
        ("() => { if (a); b() }", "() => { if (a) b() }"),
        ("() => { for (a;;) {} }", "() => { for (;;a) {} }"),
        ("<p>one</p>", "<p>two</p>"),
    ],
)
def test_a_change_of_meaning_changes_the_fingerprint(before, after):
    assert prints(f"const x = {before}")["a.tsx::x"] != prints(f"const x = {after}")["a.tsx::x"]


def test_a_fingerprint_survives_a_rename_and_a_change_to_its_neighbour():
    before = prints("const walk = (n) => walk(n - 1), other = 1")
    after = prints("const step = (n) => step(n - 1), other = 2")
    assert before["a.tsx::walk"] == after["a.tsx::step"]
    assert before["a.tsx::other"] != after["a.tsx::other"]


def test_a_block_has_its_doc_comment_and_decorators_and_a_signature_without_them():
    blocks = blocks_of(
        "a.ts",
        """
        /**
         * A cart.
         */
        @Component({ selector: "cart" })
        export class Cart<T> extends Base {
          /** The sum. */
          @cached
          async total(
            rate: number, // In percent.
          ): Promise<number> {}
        }

        export const free = (line: Line): boolean => !line.price;
        """,
    )
    assert [(block.start, block.doc, block.header, block.signature) for block in blocks.values()] == [
        (1, (1, 3), (5, 5), "export class Cart<T> extends Base"),
        (6, (6, 6), (8, 10), "async total(rate: number): Promise<number>"),
        (13, None, (13, 13), "export const free = (line: Line): boolean"),
    ]


def test_a_test_is_named_by_the_title_that_its_runner_matches():
    blocks = blocks_of(
        "cart.spec.js",
        """
        describe.each(kinds)("a %s cart", (kind) => {
          it.skip('isn\\'t empty', () => {
            test("not collected", () => {});
          });
          for (const size of sizes) test(`holds ${size}`, check);
          it("adds " + kind, function () {});
          it.todo("is not written");
        });
        test.describe("page", () => {
          test.skip(isSlow, "not a test");
          test("opens", { tag: "@fast" }, async () => {});
          test("opens", async () => {});
        });
        """,
    )
    assert {name: block.name for name, block in blocks.items() if block.test} == {
        "a-s-cart.isn-t-empty": "a %s cart isn't empty",
        "a-s-cart.holds-$-size": "a %s cart holds ${size}",
        "a-s-cart.adds-$-kind": "a %s cart adds ${kind}",
        "page.opens": "page opens",
        "page.opens~2": "page opens",
    }


def test_only_a_test_file_has_tests():
    assert not blocks_of("src/latest.js", "test('matches', () => {})")


def test_a_suite_does_not_take_the_name_of_what_it_tests(repo):
    repo.write({"cart.js": "export class Cart {}", "cart.test.js": "describe('Cart', () => { it('adds', () => {}) })"})
    assert [item.id for item in repo.workspace.read("Cart").items] == ["cart.js::Cart"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("flow.js", "function f(a: string): number {}"),
        ("variance.ts", "export type * from './a'\ninterface Box<in out T> {}\nfunction f() {}"),
        ("calls.ts", "interface I {\n  <T>(a: T): B<\n    T\n  >\n  // Or:\n  <T>(): T\n}\nfunction f() {}"),
        ("cast.ts", "function f() { return <Cart>thing }"),
        ("script.mjs", "#!/usr/bin/env node\nfunction f() {}"),
        ("long.js", "function f() { return " + " || ".join(["a.b()"] * 3000) + "}"),
    ],
)
def test_dialects_parse(path, text):
    assert "f" in blocks_of(path, text)


def test_a_syntax_error_is_reported_and_the_rest_is_kept():
    parsed = parse("a.ts", "export function kept() {}\nconst = ;\n")
    assert parsed.problem == "syntax error at line 2"
    assert "a.ts::kept" in [block.id for block in parsed.blocks]
