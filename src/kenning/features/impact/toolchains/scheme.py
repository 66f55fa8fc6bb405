"""Scheme's toolchain: Guile and Chez Scheme."""

from kenning.features.impact.toolchains.toolchain import Interpreter, Runner, Toolchain, driver

_CHEZ_DRIVER = ".kenning-eval.ss"
"""Chez Scheme takes a script only from a file."""


def _interpreters(path: str, text: str) -> list[Interpreter]:
    suffixes = ("-x", ".sls", "-x", ".sld", "-x", ".ss")
    guile = Interpreter(("guile",), ("--no-auto-compile", *suffixes, "-c", driver("guile.scm")))
    chez = Interpreter(("chezscheme", "chez", "scheme"), ("--script", _CHEZ_DRIVER), {_CHEZ_DRIVER: driver("chez.ss")})
    prefers_chez = path.lower().endswith((".ss", ".sls", ".sps")) and "(define-module" not in text
    return [chez, guile] if prefers_chez else [guile, chez]


TOOLCHAIN = Toolchain("Scheme", (Runner("scheme"),), interpreters=_interpreters)
