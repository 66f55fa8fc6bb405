"""Measures how well a lagging grammar is told from a broken file.

    python benchmarks/syntax_errors.py CHECKOUT SUFFIX [--slips N] [--seed N]

The checkout's files are taken to be valid. Those that their grammar rejects should draw no complaint. Into the small
ones that it accepts go random slips, and each slip that the grammar rejects should be reported.
"""

import argparse
import random
import re
from pathlib import Path

from kenning.parse.file import ParsedFile
from kenning.parse.languages import language_of

SMALL = 3500


def is_rejected(file):
    return language_of(file).tree(file.path, file.plain + "\n").has_error


def with_a_slip(text, chance):
    """A token is dropped, doubled or copied from elsewhere, or a line is dropped or cut short."""
    tokens = list(re.finditer(r"\w+|[-+*/=<>!&|:.]+|\S", text))
    begin, stop = chance.choice(tokens).span()
    line, next_line = text.rfind("\n", 0, begin) + 1, text.find("\n", begin) + 1 or len(text)
    slips = [
        text[:begin] + text[stop:],
        f"{text[:stop]} {text[begin:]}",
        f"{text[:begin]}{chance.choice(tokens)[0]} {text[begin:]}",
        text[:line] + text[next_line:],
        f"{text[:begin]}\n{text[next_line:]}",
    ]
    return chance.choice(slips)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("suffix")
    parser.add_argument("--slips", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    paths = sorted(options.checkout.rglob(f"*{options.suffix}"))
    files = [ParsedFile(path.relative_to(options.checkout).as_posix(), path.read_bytes()) for path in paths]
    rejected = list(filter(is_rejected, files))
    blamed = [file for file in rejected if file.parsed.problem]
    print(f"{len(files)} files, {len(rejected)} rejected by the grammar, {len(blamed)} with a complaint")
    for file in blamed:
        print(f"  {file.path}: {file.parsed.problem}")

    chance, broken = random.Random(options.seed), []
    sound = [file for file in files if file not in rejected and file.text.strip() and len(file.text) < SMALL]
    while len(broken) < options.slips:
        file = chance.choice(sound)
        broken += filter(is_rejected, [file.with_text(with_a_slip(file.text, chance))])
    print(f"{len(broken)} slips, {sum(bool(file.parsed.problem) for file in broken)} reported")


if __name__ == "__main__":
    main()
