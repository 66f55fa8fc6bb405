"""Fields, the methods of made objects, and what the preprocessor hides: blocks that yield to the others."""

import pytest
from repository import ids

from kenning.features.notes.fingerprints import fingerprints_in
from kenning.model.blocks import primary
from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse

GO = """
    package lib

    type Card struct{ Number int }

    type Loan struct {
        Card
        // Days since it was due.
        Late, Grace int
        Holder      *Card `json:"holder"`
    }

    func Fine(l Loan) int { return l.Late + l.Holder.Number }

    func Samples() []Loan { return []Loan{{Grace: 2}} }
"""
RUST = """
    pub struct Shelf {
        /// How many books.
        #[serde(default)]
        len: usize,
        pub label: String,
    }
    impl Shelf {
        pub fn len(&self) -> usize { self.len }
    }
    pub fn make(label: String) -> Shelf { Shelf { label, len: 0 } }
    pub fn title(shelf: Shelf) { let Shelf { label, .. } = shelf; }
"""


def secondary(path, text):
    return [block.id.partition("::")[2] for block in parse(path, text).blocks if block.secondary]


def users(repo, name):
    return {item.src.partition("::")[2]: item.certain for item in repo.workspace.refs(name).items}


def test_a_go_field_has_those_that_read_or_fill_it(repo):
    repo.write({"go.mod": "module lib\n", "loan.go": GO})
    assert users(repo, "Loan.Late") == users(repo, "Number") == {"Fine": True}
    assert users(repo, "Grace") == {"Samples": True}
    assert users(repo, "loan.go::Card") == {"Loan": True, "Loan.Holder": True}


def test_a_rust_field_leaves_its_id_and_name_to_its_getter(repo):
    repo.write({"src/lib.rs": RUST})
    blocks, _ = repo.graph()
    assert (blocks["src/lib.rs::Shelf.len"]["kind"], blocks["src/lib.rs::Shelf.len~2"]["start"]) == ("method", 2)
    assert users(repo, "len") == {}
    assert users(repo, "src/lib.rs::Shelf.len~2") == {"Shelf.len": True, "make": True}
    assert users(repo, "label") == {"make": True, "title": True}


def test_a_files_outline_counts_the_fields_that_a_structs_lists(repo):
    outline = repo.write({"loan.go": GO}).workspace.outline
    assert (len(outline("loan.go").items), outline("loan.go").fields) == (5, 4)
    assert ids(outline("Loan"))[1:] == ["loan.go::Loan.Late", "loan.go::Loan.Grace", "loan.go::Loan.Holder"]
    assert len(outline("loan.go", limit=None).items) == 9


def test_a_change_to_a_field_or_a_made_method_affects_the_users_of_its_holder(repo):
    plugin = "export function plugin() {\n  return {\n    load() { return 1 },\n  }\n}\nexport const all = [plugin()]\n"
    repo.write({"go.mod": "module lib\n", "loan.go": GO, "plugin.js": plugin})
    assert "loan.go::Samples" in ids(repo.workspace.impact("Loan.Holder"))
    assert "plugin.js::all" in ids(repo.workspace.impact("plugin.load"))


def test_a_fields_fingerprint_is_its_own_wherever_it_stands():
    texts = ["package a\ntype P struct{ X int; Y int }\n", "package a\ntype P struct {\n\tX int\n\tY string\n}\n"]
    (_, x, y), (_, moved_x, changed_y) = (fingerprints(text, parse("a.go", text).blocks[1:]) for text in texts)
    assert (x == moved_x, y == changed_y) == (True, False)


def test_a_files_fingerprint_leaves_secondary_blocks_out():
    blocks = parse("lib.rs", RUST).blocks
    assert fingerprints_in(RUST, blocks, blocks[:1]) == fingerprints_in(RUST, primary(blocks), blocks[:1])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("function make() { return { lend() {}, size: 1, renew: () => 1 } }", ["make.lend", "make.renew"]),
        ("const make = () => Object.freeze({ lend() {} })", ["make.lend"]),
        ("class Desk { api() { return { lend() {} } } }", ["Desk.api.lend"]),
        ("function make() { function lend() {} const drop = () => 1; function own() {} return { lend, drop } }", ["make.lend", "make.drop"]),
        ("const use = create<State>()(persist((set) => ({ books: [], lend: () => set({}) }), { name: 'a' }))", ["use.lend"]),
        ("const slice = createSlice({ name: 'a', reducers: { lend(state) {} } })", ["slice.reducers", "slice.reducers.lend"]),
        ("const use = defineStore('a', () => { const lend = () => 1; return { lend } })", ["use.lend"]),
        ("export default defineComponent({ methods: { lend() {} } })", ["default.methods", "default.methods.lend"]),
        ("function rows(all) { send({ done() {} }); return all.map((each) => ({ open() {} })) }", []),
    ],
)  # fmt: skip
def test_the_methods_of_a_returned_or_wrapped_object_are_blocks(text, names):
    assert secondary("a.ts", text) == names


def test_a_factorys_methods_have_certain_callers_and_a_wrappers_have_guesses(repo):
    desk = """
        export function desk() {
          function stamp() {}
          return { stamp, lend() { stamp(); this.record() }, record() {} }
        }
        export const useShelf = defineStore('a', { actions: { shelve() {} }, getters: { tidy() { this.shelve() } } })
    """
    page = """
        import { desk, useShelf } from './desk'
        export function click() { const { lend } = desk(); lend(); desk().stamp(); useShelf().shelve() }
    """
    repo.write({"desk.js": desk, "page.js": page})
    assert users(repo, "lend") == {"click": True}
    assert users(repo, "record") == {"desk.lend": True}
    assert users(repo, "stamp") == {"desk": True, "desk.lend": True, "click": True}
    assert users(repo, "shelve") == {"useShelf.getters.tidy": False, "click": False}


def test_every_branch_of_a_csharp_conditional_is_read(repo):
    till = """
        public class Till {
          int Total() => 1;
        #if KIOSK
          int Pay() => 0;
        #elif PHONE // café
          int Tap() => Total();
          #if OLD
          #else
          int Scan() => Total();
          #endif
        #else
          int Pay() => Total();
        #endif
          void Close() {
        #if KIOSK
        #else
            var sum = Total();
        #endif
          }
        }
        #if KIOSK
        #else
        class Drawer { int Open(Till till) => till.Total(); }
        #endif
    """
    repo.write({"Till.cs": till})
    assert set(users(repo, "Total")) == {"Till.Tap", "Till.Scan", "Till.Pay~2", "Till.Close", "Drawer.Open"}
    blocks, _ = repo.graph()
    assert [blocks[f"Till.cs::Till.{name}"]["start"] for name in ("Pay", "Tap", "Scan", "Pay~2")] == [4, 6, 9, 12]


@pytest.mark.parametrize("suffix", ["c", "cpp"])
def test_a_function_that_a_macro_defines_has_its_callers(repo, suffix):
    desk = """
        #include "desk.h"
        #define COMMAND(name) int run_##name(int card)
        #define hook(name) void name(void)
        #define GETTER(type, name) \\
          static type get_##name(void) { return 0; }

        COMMAND(renew) { return card; }
        static COMMAND(close) { return card; }
        hook(opened) {}
        GETTER(int, days)
        VERB(lend) {}
        int serve(void) { opened(); return run_close(1) + get_days(); }
    """
    main = '#include "desk.h"\nint main(void) { lend(); return run_renew(1); }\n'
    repo.write(
        {f"desk.{suffix}": desk, "desk.h": "int run_renew(int card);\nvoid lend(void);\n", f"main.{suffix}": main}
    )
    for name in ("close", "opened", "get_days"):
        assert users(repo, name) == {"serve": True}
    assert (users(repo, "renew")["main"], users(repo, f"desk.{suffix}::lend")["main"]) == (True, False)


def test_an_object_that_is_kept_before_it_is_returned_has_methods(repo):
    maker = "export function make() {\n  const spare = { idle() {} }\n  const api = { lend() {} }\n  return api\n}\n"
    repo.write({"make.js": maker, "desk.js": "import { make } from './make'\nexport const go = () => make().lend()\n"})
    assert (secondary("make.js", maker), users(repo, "lend")) == (["make.lend"], {"go": True})


def test_an_object_that_a_statement_registers_is_named_for_the_callee(repo):
    page = (
        "function save() {}\nPage({\n  onLoad() { save() },\n})\nnew Vue({ methods: { lend() {} } })\nrun({ a: 1 })\n"
    )
    assert secondary("page.js", page) == ["Page.onLoad", "Vue.methods", "Vue.methods.lend"]
    repo.write({"page.js": page, "page.test.js": "import './page'\nit('loads', () => open())\n"})
    assert ids(repo.workspace.impact("save", tests=True)) == ["page.test.js::loads"]


def test_a_function_that_a_rust_macro_names_is_a_block(repo):
    code = """
        macro_rules! field { ($kind:ty, $get:ident, $set:ident) => { pub fn $get(&self) {} pub fn $set(&self) {} } }
        macro_rules! case { ($name:ident, $run:expr) => { #[test] fn $name() { $run } } }
        macro_rules! inside { ($name:ident) => { impl Shelf { fn $name() {} } } }
        struct Shelf;
        impl Shelf {
            field!(Vec<u8>, size, set_size);
        }
        inside!(hidden);
        fn grow(shelf: Shelf) { shelf.set_size() }
        case!(grows, grow(Shelf));
    """
    repo.write({"src/lib.rs": code})
    assert (secondary("src/lib.rs", code), users(repo, "size")) == (["Shelf.size", "grows"], {"grow": True})
    assert ids(repo.workspace.impact("grow", tests=True)) == ["src/lib.rs::grows"]
