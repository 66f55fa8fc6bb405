"""The answer of `review` as GitHub's annotations. It stands apart since naming a result's class is slow to import."""

from collections.abc import Iterator
from dataclasses import replace

from kenning import Review
from kenning.interfaces.report import annotation, annotation_lines
from kenning.interfaces.review import fate, review_lines


class AnnotatedReview(Review):
    """A review that is to be printed as GitHub's workflow commands."""

    def lines(self) -> Iterator[str]:
        """A command for each thing that deserves an interruption, and then the whole text for the log."""
        prefix = self._prefix  # GitHub wants each path from the repository's root.
        for problem in self.problems:
            yield from annotation_lines(replace(problem, path=prefix + problem.path))
        for user in self.users:
            title = f"left behind {user.id}"
            yield annotation("warning", prefix + user.path, user.line, user.line, title, fate(user))
        for each in self.companions:
            if each.likely:
                yield annotation("notice", prefix + each.path, 1, 1, "may have to change too", each.why)
        # GitHub takes any line that starts with `::` for a command, and an id without its path starts so.
        yield from (f"| {line}" for line in review_lines(self))
