"""Masks secrets. It cannot recognise one that looks like any other text.

The patterns are Kenning's own because detect-secrets takes longer to import than a whole search takes.
"""

import re
from functools import cache

from kenning.model.blocks import Block

MASKED_KEY = "[masked private key]"

_TOKENS = {
    "AWS key": r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    "GitLab token": r"gl(?:pat|dt|rt|ptt)-[-\w]{20,}",
    "Slack token": r"(?:xox[abeprs]|xapp)-[-A-Za-z0-9]{10,}|hooks\.slack\.com/services/[\w/]+",
    "API key": r"sk-(?=[-\w]{0,200}\d)[-\w]{20,}|[rs]k_(?:live|test)_\w{16,}|whsec_[\w+/]{24,}|AIza[-\w]{35}"
    r"|GOCSPX-[-\w]{24,}|ya29\.[-\w]{30,}|(?:hf|gsk|dop_v1|shp(?:at|ss|ca)|lin_api|sbp)_[A-Za-z0-9]{30,}"
    r"|SG\.[-\w]{20,}\.[-\w]{30,}|hvs\.[-\w]{24,}|xai-[A-Za-z0-9]{40,}|AGE-SECRET-KEY-1[0-9A-Z]{50,}",
    "package token": r"npm_[A-Za-z0-9]{36}|pypi-[-\w]{50,}|dckr_pat_[-\w]{20,}|rubygems_[0-9a-f]{48}",
    "JSON web token": r"eyJ[-\w]{8,}\.eyJ[-\w]{8,}\.[-\w]+",
}
_TOKEN_SIGNS = (
    *("AKIA", "ASIA", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "gldt-", "glrt-", "glptt-", "xox"),
    *("xapp-", "slack.com", "sk-", "k_live_", "k_test_", "whsec_", "AIza", "GOCSPX-", "ya29.", "hf_", "gsk_", "dop_v1"),
    *("shpat_", "shpss_", "shpca_", "lin_api_", "sbp_", "SG.", "hvs.", "xai-", "AGE-SECRET", "npm_", "pypi-"),
    *("rubygems_", "eyJ"),
)
"""Each token has one of these. Nearly no text does, and it then costs no pattern."""

_KEY = "[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,30}"
_WHOLE_KEY = rf"-----BEGIN {_KEY}-----(?s:.*?)(?:-----END {_KEY}-----|\Z)"
_KEY_BODY = r"(?<=PRIVATE KEY)(?: BLOCK)?-----(?s:.{0,200}?)[A-Za-z0-9+/]{40}(?s:.*?)(?=-----END |\Z)"

# In all that follow, only the last group that matched is secret.
_IN_ADDRESS = r"://[^\s/:@]{0,200}:([^\s/]{1,200})@"
_STRONG_IN_ADDRESS = r"://[^\s/:@]{0,200}:((?=[^\s/@]{0,200}\d)[^\s/@{}$<>%]{8,200})@"
_PASSWORD = r"pass(?:word|wd|phrase)|(?<![a-z])pass\b|[_.-]pwd|secret"
_NAME = rf"(?:{_PASSWORD}|token|(?:api|access|private|account|signing|encryption|master)[-_ ]?key|credentials?)"
_SUFFIX = r"(?:[-_]?(?:access[-_]?)?key(?:_base)?|[-_]?(?:hash|value|prod|dev|test)|_?\d{1,3})?"
_TYPE = r"(?:[ \t]{0,40}:[ \t]?[\w&\[\]|. ']{1,40}?(?=[ \t]=)|[ \t]string(?=[ \t]=))?"
_GETS = r"[\"'\]]{0,2}[ \t]{0,80}(?::=|=>|[:=](?![:=]))[ \t]{0,80}"
_QUOTED = r"""[bru]?(?:"((?:[^"\\\n]|\\.){4,400})"|'((?:[^'\\\n]|\\.){4,400})'|`([^`\n]{4,400})`)"""
_LABELLED = (
    _IN_ADDRESS,
    rf"(?i)\bauthorization{_GETS}[\"']?(?:bearer|basic|token) +([-\w.~+/=]{{8,}})",
    rf"(?i){_NAME}{_SUFFIX}{_TYPE}{_GETS}{_QUOTED}",
    rf"(?i)--[-\w]{{0,40}}(?:password|passphrase|secret|token|api-key) +(?:{_QUOTED}|([^\s<$-]\S{{5,400}}))",
    r"(?i)<[-\w]{0,40}(?:password|secret|token|api_?key)>([^<\n]{4,400})</",
    r"\bcurl\b[^\n]{0,400}? (?:-u|--user) [\"']?[^\s:]{1,200}:([^\s\"']{4,400})",
)
_UNQUOTED = rf"""(?i)({_NAME}){_SUFFIX}{_GETS}([^\s"'`]{{6,400}})"""
_CODE = r"[\w.]+[(\[<].*|\[masked.*|[$%<{].*|[A-Za-z_.]+[,;)]+|[A-Za-z_]+(\.[A-Za-z_]+)+|\*+"
_NO_VALUES = ("string", "false", "required", "optional", "invalid", "missing", "expired", "undefined")


def without_tokens(text: str) -> str:
    """A source's text, with each secret that its own form gives away replaced by a word on it. Every line stays."""
    if "PRIVATE KEY" in text:
        text = re.sub(_KEY_BODY, _without_key_lines, text)
    if "://" in text and "@" in text:
        text = re.sub(_STRONG_IN_ADDRESS, _without_group, text)
    if any(sign in text for sign in _TOKEN_SIGNS):
        text = _any_token().sub(lambda found: f"[masked {list(_TOKENS)[(found.lastindex or 1) - 1]}]", text)
    return text


def shown_signature(block: Block, text: str) -> str:
    """A block's signature without tokens. A long one may have been cut inside a token, which only `text` has whole."""
    signature = without_tokens(block.signature)
    if signature.endswith("...") and (safe := without_tokens(text)) != text:
        last_word = re.split(r"[^-\w.+/]", signature.removesuffix("..."))[-1]
        return signature if last_word in safe else signature.removesuffix(last_word + "...") + "[masked]..."
    return signature


def masked(text: str) -> str:
    """A text that is to be stored, with also each value that its name shows to be secret masked."""
    text = without_tokens(re.sub(_WHOLE_KEY, MASKED_KEY, text))
    for pattern in _LABELLED:
        text = re.sub(pattern, _without_group, text)
    return re.sub(_UNQUOTED, lambda found: _without_group(found) if _is_secret(found[1], found[2]) else found[0], text)


@cache
def _any_token() -> re.Pattern[str]:
    kinds = "|".join(f"({pattern})" for pattern in _TOKENS.values())
    return re.compile(rf"(?:(?<![-A-Za-z0-9])|(?<=\\n)|(?<=-)(?!sk-|eyJ))(?:{kinds})")


def _is_secret(name: str, value: str) -> bool:
    """Whether a bare value is no code. A `token` is often a parser's, so it must not look like a word either."""
    if re.fullmatch(_CODE, value) or value.lower().rstrip(".") in _NO_VALUES or name.lower() in value.lower():
        return False
    return bool(re.fullmatch(_PASSWORD, name.lower())) or (
        len(value) >= 8 and not re.fullmatch(r"[A-Za-z_]{,19}", value)
    )


def _without_key_lines(body: re.Match[str]) -> str:
    return re.sub(r"(?<!\\)[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+", MASKED_KEY, body[0])


def _without_group(found: re.Match[str]) -> str:
    begin, stop = found.span(found.lastindex or 0)
    if found.string.startswith("[masked", begin):
        return found[0]
    return f"{found.string[found.start() : begin]}[masked]{found.string[stop : found.end()]}"
