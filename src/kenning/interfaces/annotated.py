"""Marks an answer of `check` for GitHub. It stands apart because naming a public class imports every feature."""

from kenning import Report


class Annotated(Report):
    """A report that is to be printed as GitHub's workflow commands."""

    is_annotated = True
