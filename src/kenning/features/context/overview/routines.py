"""How a project is built, tested and run, by what its files say. Nothing is executed."""

import re
from collections.abc import Iterator

from kenning.features.context.overview.results import Remark, Routine
from kenning.features.context.overview.survey import Survey, safe_text, shortened
from kenning.parse.projects import Project, Recipe, commands_that_test
from kenning.text.plurals import counted

_WORKFLOWS = (".github/workflows/", ".gitlab-ci.yml", ".circleci/", ".travis.yml")
_MAIN_RECIPES = ("test", "build", "dev", "start", "serve", "run", "check", "lint", "install", "init")
"""In order. Other recipes follow them."""
_RECIPES, _TEST_FOLDERS, _WIDTH = 8, 3, 90
_BEFORE_CI = 4
"""So many lines about manifests come first. A repository of many packages has one for each."""


def routines(survey: Survey) -> Iterator[Remark]:
    """Where the tests are, the commands of the outermost manifests, and what CI runs."""
    yield from _tests(survey)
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
        found = (shortened(each, _WIDTH) for each in commands_that_test(safe_text(survey.snapshot, path)))
        commands = [each for each in dict.fromkeys(found) if each not in said]
        said.update(commands)
        if commands:
            others = f" +{len(commands) - 1}" if commands[1:] else ""
            yield Remark(f"{path}: {commands[0]}{others}", Routine(path, (commands[0],), True), (path,))
