"""The languages whose files hold code in another."""

from kenning.parse.specs.walked import JAVASCRIPT

VUE = JAVASCRIPT._replace(
    name="vue", suffixes=(".vue",), grammars=(), scheme="vue1", comments=(*JAVASCRIPT.comments, "<!--"), lock_files=()
)
SVELTE = VUE._replace(name="svelte", suffixes=(".svelte",), scheme="svelte1")
HOSTS = (VUE, SVELTE)
