"""Evaluates statements among a module's definitions. It runs in the sandbox, under the project's own Python."""

import ast
import importlib
import os
import sys
import traceback
import types


def load(path: str) -> types.ModuleType:
    """Import a file by the name that its project uses, so that its relative imports work."""
    top = folder = os.path.dirname(path)
    while os.path.exists(os.path.join(top, "__init__.py")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    roots = [os.getcwd(), os.path.abspath("src")]
    sys.path[:0] = [top, *roots]
    if top == folder:  # It may lie in a package that has no __init__.py.
        top = next(root for root in reversed(roots) if path.startswith(root + os.sep))
    parts = os.path.splitext(os.path.relpath(path, top))[0].split(os.sep)
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    if parts and all(part.isidentifier() for part in parts):
        module = importlib.import_module(".".join(parts))
        if getattr(module, "__file__", None) == path:
            return module
    module = sys.modules["module"] = types.ModuleType("module")  # Its name is taken, or is not one to import.
    module.__file__ = path
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(module))
    return module


def evaluate(source: str, module: types.ModuleType) -> object:
    """The value of the last statement, if it is an expression. A coroutine is run."""
    tree = ast.parse(source.strip(), "<eval>")
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<eval>", "exec"), vars(module))
    if not isinstance(last, ast.Expr):
        return None
    value = eval(compile(ast.Expression(last.value), "<eval>", "eval"), vars(module))
    return importlib.import_module("asyncio").run(value) if isinstance(value, types.CoroutineType) else value


if __name__ == "__main__":
    with open(os.environ["KENNING_ANSWER"], "w", encoding="utf-8", errors="backslashreplace") as answer:
        try:
            answer.write("=" + repr(evaluate(sys.argv[2], load(os.path.abspath(sys.argv[1])))))
        except Exception as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals is globals():
                frames = frames.tb_next
            traceback.print_exception(type(error), error, frames)
            sys.exit(1)
