"""The methods that Lombok's annotations generate. They are no blocks, so a call of one uses its class."""

from collections.abc import Iterable

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.java.names import method
from kenning.parse.scopes import Binding, LexicalScope, Names
from kenning.parse.syntax import field_text, operands, source, unspaced

_GETTING, _SETTING = {"Getter", "Data", "Value"}, {"Setter", "Data"}
_BUILDING = {"Builder", "SuperBuilder"}


def generate(cls: Node, declarations: Iterable[Node], members: LexicalScope, names: Names) -> None:
    """Bind in `members` what the annotations of a class and of its fields add to it."""
    shared, instance = _annotations(cls), members.itself + chains.INSTANCE
    builder = names.unlisted(members, chains.tagged("", "builder"), Nature.CLASS) if shared.keys() & _BUILDING else None

    def bind(holder: LexicalScope, name: str, result: Chain) -> None:
        holder.bind(method(name), Binding(result + chains.MANY, members, entry=members.owner))

    for field in (each for each in declarations if each.type == "field_declaration"):
        # On a field, `@Value` is Spring's.
        given = shared | {name: text for name, text in _annotations(field).items() if name != "Value"}
        is_fluent = "fluent=true" in given.get("Accessors", "")
        is_chained = is_fluent or "chain=true" in given.get("Accessors", "")
        for name in (field_text(each, "name") for each in field.children_by_field_name("declarator")):
            getter, stem = _spelt(name, is_flag=field_text(field, "type") == "boolean")
            if given.keys() & _GETTING and "NONE" not in given.get("Getter", ""):
                bind(members, name if is_fluent else getter, chains.member(members.itself, name))
            if given.keys() & _SETTING and "NONE" not in given.get("Setter", "") and not is_fluent:
                bind(members, "set" + stem, instance if is_chained else chains.FOREIGN)
            if "With" in given:
                bind(members, "with" + stem, instance)
            if builder:
                bind(builder, name, builder.itself + chains.INSTANCE)
    if builder:
        bind(builder, "build", instance)
        for name in ("builder", "toBuilder"):
            bind(members, name, builder.itself + chains.INSTANCE)


def _spelt(field: str, is_flag: bool) -> tuple[str, str]:
    """The name of a field's getter, and what follows `set` or `with`."""
    has_prefix = is_flag and field.startswith("is") and field[2:3].isupper()
    stem = field[2:] if has_prefix else field[:1].upper() + field[1:]
    return ("is" if is_flag else "get") + stem, stem


def _annotations(node: Node) -> dict[str, str]:
    """The text of each annotation of a declaration, by its simple name."""
    listed = (each for part in operands(node)[:1] if part.type == "modifiers" for each in operands(part))
    return {source(each.child_by_field_name("name")).rpartition(".")[2]: unspaced(each) for each in listed}
