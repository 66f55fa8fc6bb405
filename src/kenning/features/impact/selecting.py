"""The tests that a change needs, and what makes a runner run them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from kenning.features.impact.doubts import doubts_about, doubts_about_tests, is_data
from kenning.features.impact.hiding import unseen_tests
from kenning.features.impact.links import Aspect
from kenning.features.impact.ranking import ranked
from kenning.features.impact.reach import Reach
from kenning.features.impact.toolchains import TOOLCHAINS, invocations, toolchain_of
from kenning.features.impact.toolchains.toolchain import Invocation, Runner, Toolchain
from kenning.features.impact.walk import Route, Walk, extended
from kenning.graph.change import Change
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block
from kenning.model.edges import Edge
from kenning.model.scope import Omission
from kenning.parse.specs import is_test_path, spec_of


class NeededTests:
    """The tests that may run what a change has changed or removed."""

    def __init__(
        self, snapshot: Snapshot, change: Change, also: Sequence[Block] = (), unread: Sequence[str] = ()
    ) -> None:
        """`also` are more blocks to take as changed, and `unread` the changed files whose text is left out."""
        self._reach = Reach(snapshot, change, also, unread)
        self.structure = self._reach.structure
        self._walk = Walk(self._reach.starts, self._reach.towards_tests, self._reach.is_test)
        self.changed = self._reach.changed
        """The changed blocks, with all that lie in them."""

    @cached_property
    def routes(self) -> dict[Block, Route | None]:
        """Each test with the way to it, those to run first at the top. A file stands for the examples in it."""
        found = {self.structure.block(node.subject): route for node, route in self._walk.routes().items()}
        found |= {file: route for file, (_, route) in self._examples.items()}
        return {test: found[test] for test in ranked(self._reach, found)}

    @cached_property
    def doubts(self) -> list[str]:
        """Why there may be more."""
        return [*doubts_about(self._reach), *doubts_about_tests(self._reach, self._walk)]

    def of(self, toolchain: Toolchain) -> list[Block]:
        """Those that one toolchain runs."""
        examples = {file: each for file, (each, _) in self._examples.items()}
        return [test for test in self.routes if examples.get(test, toolchain_of(test.path)) is toolchain]

    def invocations(self, runner: Runner, tests: Iterable[Block]) -> list[Invocation]:
        """What runs some of them and no others. One whose runner collects none of its tests is left out."""
        return [each for each in invocations(runner, self.structure, tests) if each.arguments]

    def whole_suite(self, runner: Runner, toolchain: Toolchain) -> list[Invocation]:
        """What runs all of a toolchain's tests: one start for each project that has any, or has changed."""
        structure, needed = self.structure, self.of(toolchain)
        tested = {runner.project(structure, path) for path in self._test_files if toolchain_of(path) is toolchain}
        projects = {folder for folder in tested if not is_test_path(folder) and "testdata/" not in folder}
        projects.update(runner.project(structure, path) for path in self._paths if toolchain_of(path) is toolchain)
        tests: dict[str, list[Block]] = {folder: [] for folder in projects}
        for test in needed:
            tests.setdefault(runner.project(structure, test.path), []).append(test)
        return [Invocation(runner.everything, tuple(tests.get(each, ())), each) for each in sorted(tests or [""])]

    def may_have_more(self, toolchain: Toolchain) -> bool:
        """Whether a toolchain may have tests of the change that have not been found."""
        if not self.doubts:
            return False
        changed = {each for each in map(toolchain_of, self._paths) if each.runners}
        is_shared = any(is_data(path) or spec_of(path).rules for path in self._paths)  # Any code may run a script.
        if changed and toolchain not in changed and not is_shared:
            return False
        if toolchain not in map(toolchain_of, self._files):
            return False
        return toolchain in map(toolchain_of, self._test_files) or any(unseen_tests(self.structure, toolchain))

    @cached_property
    def _paths(self) -> set[str]:
        return {block.path for block in (*self._reach.changed, *self._reach.removed)}

    @cached_property
    def _files(self) -> list[str]:
        return [file.path for file in self.structure.snapshot.files() if file.omission is not Omission.ENVIRONMENT]

    @cached_property
    def _test_files(self) -> set[str]:
        """Read or not. A script among tests is mostly a helper, so it counts only if it has some."""
        found = (test.path for test in self.routes)
        placed = (path for path in self._files if is_test_path(path) and not spec_of(path).rules)
        return {*self.structure.snapshot.paths_with_tests(), *placed, *found}

    @cached_property
    def _examples(self) -> dict[Block, tuple[Toolchain, Route]]:
        changed = set(map(toolchain_of, self._paths))
        toolchains = (each for each in TOOLCHAINS.values() if each in changed)
        return {file: (each, route) for each in toolchains for file, route in self._with_examples(each)}

    def _with_examples(self, toolchain: Toolchain) -> Iterator[tuple[Block, Route]]:
        """Examples leave no edge, so a file's are taken if it has, or they name, code that the change reaches."""
        structure = self.structure
        if not (examples := toolchain.examples(structure)):
            return
        reached = (structure.block(node.subject) for node in self._reach.nodes if node.aspect is Aspect.RUNS)
        code = [block for block in (*self._reach.removed, *reached) if block.kind in DEFINITIONS]
        for path, text in examples.items():
            words = set(re.findall(r"\w+", text))
            if named := next((block for block in code if block.name in words or block.path == path), None):
                yield structure.block(path), extended(None, Edge(path, "mentions", named.id, "example", False), False)
