"""Steps through the standard collections, which are known only by what they hold."""

from kenning.link.values import OUTSIDE, Resolution, Value, ValueKind
from kenning.parse import chains
from kenning.parse.language import Language


def collection_step(collection: Value, step: str, language: Language) -> Resolution:
    """A method that gives an element is the same as its collection, since calling either takes one layer off."""
    if step == chains.ELEMENT or step.startswith(chains.ANY_CALL):
        return Resolution((collection._replace(depth=collection.depth - 1),))
    if step == chains.INSTANCE:  # It is the alias of a collection's type.
        return Resolution(
            (collection._replace(form=ValueKind.INSTANCE) if collection.form is ValueKind.CLASS else collection,)
        )
    name = chains.untagged(step[len(chains.MEMBER) :])
    if name in language.collection_methods:
        return Resolution((collection._replace(depth=collection.depth + 1),))
    return Resolution((collection,)) if name in language.element_methods else OUTSIDE
