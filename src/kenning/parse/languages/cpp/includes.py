"""Finds the file that an `#include` names. A specifier is the name with its opening `"` or `<`.

No build file is read, so the search path is the usual one: the folders above the file, with their `include` and `src`.
"""

import posixpath

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.paths import folders_to_root, joined


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """The header that the file `path` includes, if just one can be meant."""
    is_quoted, name = specifier[0] == '"', specifier[1:].replace("\\", "/")
    if not (candidates := repository.named(posixpath.basename(name))):
        return chains.FOREIGN
    # A bare `<time.h>` is the system's, unless the repository publishes a header of that name.
    is_ours = is_quoted or "/" in name
    roots = ("", "include/", "src/") if is_ours else ("include/",)
    for folder in folders_to_root(path):
        for root in roots:
            if (found := joined(folder + root, name)) != path and repository.exists(found):
                return chains.file(found)
    ending = f"/{name}" if is_ours else f"/include/{name}"
    matches = [each for each in candidates if each.endswith(ending) and each != path]
    return chains.file(matches[0]) if len(matches) == 1 else chains.FOREIGN
