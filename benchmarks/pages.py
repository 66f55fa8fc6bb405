"""Times each page of the web view against its command, as a browser and a shell would wait for them.

    python benchmarks/pages.py CHECKOUT

It works on a clone, in which it writes a note, an edit and a draft. The subjects are in Django. Times are medians,
taken in turns. A block's page is counted without its `why` and history, which load after it and have their own rows.
"""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from connection import KENNING
from warm_server import medians

FILE = "django/utils/text.py"
FUNCTION, TASK = f"{FILE}::slugify", "QuerySet.bulk_create ignores db_default"
PAGES = (
    ("overview", {}, []),
    ("review", {}, []),
    ("search", {"text": TASK}, [TASK]),
    ("grep", {"pattern": "slugify"}, ["slugify"]),
    ("outline", {"id": "django/contrib/"}, ["django/contrib/"]),
    ("read", {"id": FUNCTION}, [FUNCTION]),
    ("read", {"id": "django/db/models/query.py"}, ["django/db/models/query.py"]),
    ("why", {"id": FUNCTION}, [FUNCTION]),
    ("log", {"id": FUNCTION}, [FUNCTION]),
    ("refs", {"id": FUNCTION}, [FUNCTION]),
    ("diff", {}, []),
    ("note/list", {}, []),
    ("check", {}, []),
    ("context", {"text": TASK}, [TASK]),
    ("draft/diff", {"writer": "w"}, ["--writer", "w"]),
)


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        subprocess.run(["git", "clone", "--quiet", sys.argv[1], root], check=True)
        run = partial(subprocess.run, cwd=root, stdout=subprocess.DEVNULL)
        run([KENNING, "note", "new", "gotcha", "slug", "--anchor", FUNCTION, "--text", "It uses NFKD."], check=True)
        edited = Path(root, FILE)
        edited.write_text(edited.read_text().replace('"NFKD"', '"NFD"'))
        run([KENNING, "draft", "write", f"{FILE}::capfirst", "def capfirst(x): return x", "--writer", "w"], check=True)
        with subprocess.Popen([KENNING, "view"], cwd=root, stdout=subprocess.PIPE, text=True) as server:
            try:
                origin, token = re.search(r"(http\S+)/\?token=(\w+)", server.stdout.readline()).groups()
                for name, fields, words in PAGES:
                    address = f"{origin}/{name}?{urlencode(fields | {'token': token})}"
                    requests = {
                        "page": lambda address=address: build_opener(ProxyHandler({})).open(address).read(),
                        "command": partial(run, [KENNING, *name.split("/"), *words]),
                    }
                    print(f"{' '.join([name, *words])[:50]:50}", medians(requests, 5), flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
