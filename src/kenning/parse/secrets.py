"""Masks secrets in well-known formats. It cannot recognise a secret that looks like any other text."""

import re

_KEY = "[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,30}"
_WHOLE = {
    "private key": rf"-----BEGIN {_KEY}-----(?s:.*?)(?:-----END {_KEY}-----|\Z)",
    "AWS key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})",
    "GitLab token": r"\bglpat-[-\w]{20,}",
    "Slack token": r"\bxox[abeprs]-[-A-Za-z0-9]{10,}|\bhooks\.slack\.com/services/[\w/]+",
    "API key": r"\b(?:sk-[-\w]{20,}|[rs]k_(?:live|test)_\w{16,}|AIza[-\w]{35}|hf_[A-Za-z0-9]{30,})",
    "package token": r"\b(?:npm_[A-Za-z0-9]{36}|pypi-[-\w]{50,})",
    "JSON web token": r"(?<![-\w])eyJ[-\w]{8,}\.eyJ[-\w]{8,}\.[-\w]+",
}
# In these only the group is secret. An assigned value counts if it has a digit, which spares most code.
_LABELLED = (
    r"://[^\s/:@]{0,200}:([^\s/@]{1,200})@",
    r"(?i)\bauthorization[\"']?\s?[:=]\s?[\"']?(?:bearer|basic|token) +([-\w.~+/=]{8,})",
    r"(?i)(?:password|passwd|secret|token|api_?key|secret_?(?:access_?)?key)[\"']? ?[:=] ?[\"']?"
    r"((?=[-\w+/=!@#$%^&*]{0,200}\d)[-\w+/=!@#$%^&*]{8,})",
)


def masked(text: str) -> str:
    """`text` with each secret replaced by a word on what it was."""
    for name, pattern in _WHOLE.items():
        text = re.sub(pattern, f"[masked {name}]", text)
    for pattern in _LABELLED:
        text = re.sub(pattern, _without_group, text)
    return text


def _without_group(found: re.Match[str]) -> str:
    return f"{found.string[found.start() : found.start(1)]}[masked]{found.string[found.end(1) : found.end()]}"
