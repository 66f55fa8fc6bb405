"""The id that stands for a method which no chain could settle."""


def unsettled(name: str) -> str:
    """The far end of an edge to whatever method has this name, or starts so if it ends in `*`.

    No block has this id, so no answer shows the edge. `impact` asks for it by name.
    """
    return "?::" + name
