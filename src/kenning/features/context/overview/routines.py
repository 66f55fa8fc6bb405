"""How a project is built, tested and run, by what its files say. Nothing is executed."""

import re
from collections.abc import Iterator

from kenning.features.context.overview.results import Remark, Routine
from kenning.features.context.overview.survey import Survey, safe_text, shortened
from kenning.parse.projects import Project, Recipe, commands_that_test, documented_commands
from kenning.text.plurals import counted

_WORKFLOWS = (".github/workflows/", ".gitlab-ci.yml", ".circleci/", ".travis.yml")
_MAIN_RECIPES = ("test", "build", "dev", "start", "serve", "run", "check", "lint", "install", "init")
"""In order. Other recipes follow them."""
_GUIDES = ("README.md", "CONTRIBUTING.md", "AGENTS.md")
_RECIPES, _FROM_A_GUIDE, _TEST_FOLDERS, _WIDTH = 8, 3, 3, 90
_BEFORE_CI = 4
"""So many lines about manifests come first. A repository of many packages has one for each."""


def routines(survey: Survey) -> Iterator[Remark]:
    """Where the tests are, and the commands that the guides, the outermost manifests and CI give."""
    yield from _tests(survey)
    yield from _of_guides(survey)
    said: set[str] = set()
    lines = [remark for path, project in survey.projects.items() for remark in _of_project(path, project, said)]
    yield from lines[:_BEFORE_CI]
    yield from _of_ci(survey)
    yield from lines[_BEFORE_CI:]


def _tests(survey: Survey) -> Iterator[Remark]:
    paths = [path for path in survey.snapshot.paths_with_tests() if path in survey.files]
    homes: dict[str, list[str]] = {}
    for path in paths:
        homes.setdefault(_home(survey.folder, path), []).append(path)
    fullest = sorted(homes, key=lambda home: -len(homes[home]))[:_TEST_FOLDERS]
    if paths:
        others = f" +{len(homes) - len(fullest)}" if len(homes) > len(fullest) else ""
        text = f"{counted(len(paths), 'file')} of tests, in {' '.join(fullest)}{others}"
        yield Remark(text, None, tuple(homes[home][0] for home in fullest))


def _home(folder: str, path: str) -> str:
    """The folder of tests that a file lies in, or else the outermost that holds it."""
    rest = path[len(folder) :]
    found = re.match(r"(?i)(?:[^/]+/)*?[^/]*(?:test|spec)[^/]*/", rest) or re.match(r"[^/]+/", rest)
    return folder + found[0] if found else folder or "./"


def _of_guides(survey: Survey) -> Iterator[Remark]:
    """The first guide that has any commands."""
    for path in (survey.folder + name for name in _GUIDES):
        if commands := documented_commands(safe_text(survey.snapshot, path)):
            yield _quoted(path, commands, _FROM_A_GUIDE)
            return


def _of_project(path: str, project: Project, said: set[str]) -> Iterator[Remark]:
    if project.recipes:
        recipes = sorted(project.recipes, key=_rank)
        shown, main = recipes[:_RECIPES], recipes[0]
        runs = f" ({shortened(main.runs, _WIDTH)})" if main.runs else ""
        text = ", ".join([f"{path}: {main.runner} {main.name}{runs}", *(recipe.name for recipe in shown[1:])])
        if len(recipes) > len(shown):
            text += f" +{len(recipes) - len(shown)}"
        yield Remark(text, Routine(path, tuple(f"{each.runner} {each.name}" for each in shown), True), (path,))
    usual = tuple(command for command in project.usual if command not in said)
    said.update(usual)
    if usual:
        yield Remark(f"{path}: usually {', '.join(usual)}", Routine(path, usual, False), (path,))


def _rank(recipe: Recipe) -> int:
    return _MAIN_RECIPES.index(recipe.name) if recipe.name in _MAIN_RECIPES else len(_MAIN_RECIPES)


def _of_ci(survey: Survey) -> Iterator[Remark]:
    said: set[str] = set()
    for path in (path for path in survey.files if path.startswith(_WORKFLOWS)):
        commands = [each for each in commands_that_test(safe_text(survey.snapshot, path)) if each not in said]
        said.update(commands)
        if commands:
            yield _quoted(path, commands, 1)


def _quoted(path: str, commands: list[str], most: int) -> Remark:
    shown = tuple(shortened(command, _WIDTH) for command in commands[:most])
    others = f" +{len(commands) - most}" if len(commands) > most else ""
    return Remark(f"{path}: {'; '.join(shown)}{others}", Routine(path, shown, True), (path,))
