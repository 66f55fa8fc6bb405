"""Compares the token estimate with the real `o200k_base` count, on a sample of each text file in some folders.

    python benchmarks/tokens.py FOLDER... [--write]

With --write it learns from those files, which should be code and English, which runs of characters are usual.
"""

import argparse
import random
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import toktok

from kenning.text import tokens, trigrams

ENCODING = "o200k_base"
SAMPLE_CHARACTERS, FILES_PER_FOLDER, TRIGRAMS, PER_LINE = 4000, 600, 2100, 24


def samples(folder: Path) -> Iterator[str]:
    chance = random.Random(0)
    files = sorted(path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    files = [path for path in files if path.stat().st_size > SAMPLE_CHARACTERS]
    for path in chance.sample(files, min(len(files), FILES_PER_FOLDER)):
        text = path.read_bytes().decode(errors="replace")
        if "\0" not in text and "\ufffd" not in text:
            begin = chance.randrange(max(1, len(text) - SAMPLE_CHARACTERS))
            yield text[begin : begin + SAMPLE_CHARACTERS]


def usual_trigrams(texts: list[str]) -> list[str]:
    """Those of the pieces that take one token, by the number of texts that hold them."""
    holders = Counter(piece for text in texts if text.isascii() for piece in dict.fromkeys(tokens.pieces(text)))
    counts: Counter[str] = Counter()
    for piece, cost in zip(holders, toktok.batch_count(list(holders), ENCODING), strict=True):
        if cost == 1 and not piece.isdigit():
            counts.update(dict.fromkeys(tokens.trigrams(piece), holders[piece]))
    return sorted(run for run, _ in counts.most_common(TRIGRAMS))


def write(usual: list[str]) -> None:
    rows = "".join(f"    {''.join(usual[at : at + PER_LINE])!r}\n" for at in range(0, len(usual), PER_LINE))
    Path(trigrams.__file__).write_text(
        f'"""{trigrams.__doc__}"""\n\n# fmt: off\nUSUAL = (\n{rows})\n', encoding="utf-8"
    )


def report(texts: list[str]) -> None:
    real = toktok.batch_count(texts, ENCODING)
    for count in (tokens.estimate, tokens.ceiling):
        ratios = [actual / count(text) for text, actual in zip(texts, real, strict=True)]
        low, *_, high = statistics.quantiles(ratios, n=20)
        print(f"real / {count.__name__}: {low:.2f} to {high:.2f} in nine of ten, at most {max(ratios):.2f}")
    print(len(texts), "samples")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="replace the table in the source")
    arguments = parser.parse_args()
    texts = [text for folder in arguments.folders for text in samples(folder)]
    if arguments.write:
        write(usual_trigrams(texts))
    else:
        report(texts)


if __name__ == "__main__":
    main()
