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
    "Slack token": r"(?:xox[abcdeprs]|xapp)-[-A-Za-z0-9]{10,}|hooks\.slack\.com/services/[\w/]+",
    "Telegram token": r"(?:bot)?\d{8,12}:AA[-\w]{30,}",
    "Discord webhook": r"discord(?:app)?\.com/api/(?:v\d\d?/)?webhooks/\d{1,30}/[-\w]{30,}",
    "API key": r"sk-(?=[-\w]{0,200}\d)[-\w]{20,}|[rs]k_(?:live|test)_\w{16,}|whsec_[\w+/]{24,}|AIza[-\w]{35}"
    r"|GOCSPX-[-\w]{24,}|ya29\.[-\w]{30,}|(?:hf|gsk|dop_v1|shp(?:at|ss|ca)|lin_api|sbp)_[A-Za-z0-9]{30,}"
    r"|SG\.[-\w]{20,}\.[-\w]{30,}|hvs\.[-\w]{24,}|xai-[A-Za-z0-9]{40,}|AGE-SECRET-KEY-1[0-9A-Z]{50,}"
    r"|dapi[0-9a-f]{32,}|AT[AC]TT3[-\w=]{30,}|glsa_\w{32,}|sntry[su]_[\w+/=]{40,}|sq0(?:atp|csp)-[-\w]{22,}",
    "package token": r"npm_[A-Za-z0-9]{36}|pypi-[-\w]{50,}|dckr_pat_[-\w]{20,}|rubygems_[0-9a-f]{48}",
    "JSON web token": r"eyJ[-\w]{8,}\.eyJ[-\w]{8,}\.[-\w]+",
}
_TOKEN_SIGNS = (
    *("AKIA", "ASIA", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "gldt-", "glrt-", "glptt-", "xox"),
    *("xapp-", "slack.com", "sk-", "k_live_", "k_test_", "whsec_", "AIza", "GOCSPX-", "ya29.", "hf_", "gsk_", "dop_v1"),
    *("shpat_", "shpss_", "shpca_", "lin_api_", "sbp_", "SG.", "hvs.", "xai-", "AGE-SECRET", "npm_", "pypi-"),
    *("rubygems_", "eyJ", ":AA", "/webhooks/", "dapi", "ATATT3", "ATCTT3", "glsa_", "sntry", "sq0"),
)
"""Each token has one of these. Nearly no text does, and it then costs no pattern."""

_KEY = "[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,30}"
_WHOLE_KEY = rf"-----BEGIN {_KEY}-----(?s:.*?)(?:-----END {_KEY}-----|\Z)"
_KEY_BODY = r"(?<=PRIVATE KEY)(?: BLOCK)?-----(?s:.{0,200}?)[A-Za-z0-9+/]{40}(?s:.*?)(?=-----END |\Z)"

# In all that follow, only the last group that matched is secret.
_GETS = r"\\{0,3}[\"'\]]{0,2}[ \t]{0,80}(?::=|=>|[:=](?![:=]))[ \t]{0,80}"
_STRONG_IN_ADDRESS = r"://[^\s/:@]{0,200}:((?=[^\s/@]{0,200}\d)[^\s/@{}$<>%]{8,200})@"
_CLOUD_KEY = (
    rf"(?i)(?:secret_?access_?key|aws_?secret_?key|(?:account|sharedaccess)_?key){_GETS}\\?[\"']?"
    r"((?=[a-z+/]{0,90}[\d+/])[a-z0-9+/]{40,}={0,2})"
)
_CLOUD_KEY_SIGNS = ("access_key", "ACCESS_KEY", "AccessKey", "aws_secret", "AWS_SECRET", "ccountKey", "ACCOUNT_KEY")

_PASSWORD = r"pass(?:word|wd|phrase)|(?<![a-z])pass\b|[_.-]pwd|(?<![a-z])pwd?\b|secret"
_NAME = rf"(?:{_PASSWORD}|token|(?:api|access|private|account|signing|encryption|master)[-_ ]?key|credentials?)"
_ABOUT_A_SECRET = (
    "FILE|PATH|DIR|URL|URI|NAME|ID|ARN|TYPE|FIELD|LABEL|PROMPT|MESSAGE|ERROR|TEMPLATE|HEADER|ENV|VAR|PATTERN|REGEX"
    "|LEN|SIZE|MIN|MAX|TIMEOUT|TTL|EXPIR|RESET|CHANGE|POLICY|HASHER|VALIDAT|ALGORITHM|BACKEND|ENABLED|REQUIRED"
)
_WHOSE = rf"(?-i:(?:(?<=PASSWORD)|(?<=PASSWD)|(?<=SECRET))(?:_(?!{_ABOUT_A_SECRET})[A-Z0-9]{{1,20}}){{1,3}})"
_SUFFIX = (
    rf"(?:[-_]?(?:access[-_]?)?key(?:_base)?|[-_]?(?:hash|value|prod|dev|test|admin|root|db)|_?\d{{1,3}}|{_WHOSE})?"
)
_TYPE = r"(?:[ \t]{0,40}:[ \t]?[\w&\[\]|. ']{1,40}?(?=[ \t]=)|[ \t]string(?=[ \t]=))?"
_QUOTED = (
    r"""[bru]?(?:"{3}((?s:.{4,400}?))"{3}|'{3}((?s:.{4,400}?))'{3}|\\{1,3}"([^"\n]{4,400}?)\\{1,3}"|"""
    r""""((?:[^"\\\n]|\\.){4,400})"|'((?:[^'\\\n]|\\.){4,400})'|`([^`\n]{4,400})`)"""
)
_ARGUMENT = rf"(?:{_QUOTED}|([^\s<-]\S{{3,400}}))"
_LABELLED = (
    r"://[^\s/:@]{0,200}:([^\s/]{1,200})@",
    r"(?i)\bauthorization\\?[\"'\]]{0,2}\s{0,80}(?::=|=>|[:=])\s{0,80}\\?[\"']?"
    r"(?:bearer|basic|token) +([-\w.~+/=]{8,})",
    rf"(?i){_NAME}{_SUFFIX}{_TYPE}{_GETS}{_QUOTED}",
    rf"(?i)--[-\w]{{0,40}}(?:password|passphrase|secret|token|api-key) +(?:{_QUOTED}|([^\s<$-]\S{{5,400}}))",
    r"(?i)<[-\w]{0,40}(?:password|secret|token|api_?key)>([^<\n]{4,400})</",
    r"\bcurl\b[^\n]{0,400}? (?:-u|--user) [\"']?[^\s:]{1,200}:([^\s\"']{4,400})",
    r"(?i)(?:; ?(?:pwd|password)=|\bpwd=(?=[^\s;]{4,400};))(?!/)([^\s;\"']{4,400})",
    rf"(?i)\b(?:(?:with|encrypted|login) password|(?-i:PASSWORD)(?= ')|identified (?:with \w{{1,40}} )?by) {_QUOTED}",
    rf"\b(?:ENV|ARG|setenv|setx) \w{{0,80}}?(?i:{_NAME}{_SUFFIX}) +{_ARGUMENT}",
    rf"(?i)\b(?:define|setenv|putenv|setdefault|setProperty)\( ?[\"'][\w.]{{0,80}}?{_NAME}{_SUFFIX}[\"'], ?{_QUOTED}",
    rf"(?i)\bset_?(?:password|secret)\({_QUOTED}",
    rf"(?i)\bname: [\"']?\w{{0,80}}?{_NAME}{_SUFFIX}[\"']?\r?\n {{0,80}}value: {_ARGUMENT}",
    rf"(?:\b(?:mysql|mariadb)[-a-z]{{0,10}}(?: [^\n|;&]{{0,400}}?)? -p|\bsshpass -p ?){_ARGUMENT}",
)
_UNQUOTED = rf"""(?i)(?P<name>{_NAME}){_SUFFIX}(?P<gets>{_GETS})(?P<value>[^\s"'`]{{6,400}})"""
_WITH_A_DIGIT = (
    r"(?i)(?:password|passwd|secret|token|api_?key|secret_?(?:access_?)?key)[\"']? ?[:=] ?[\"']?"
    r"((?=[-\w+/=!@#$%^&*]{0,200}\d)[-\w+/=!@#$%^&*]{8,})"
)
"""Whatever else such a value resembles, and even if its quote is never closed."""
_KEY_WITHOUT_A_DIGIT = r"\b(sk-[-\w]{20,})"
"""In source this is mostly a style's name."""

_VARIABLE = r"\$[A-Z_][A-Z0-9_]*|\$[A-Za-z_]+|\$\{\w+\}|%[A-Z_][A-Z0-9_]*%|%[A-Za-z_]+%"
_TEMPLATE = r"(?:\W?(?:%s|\{\d?\}|\{[A-Za-z_.]+\})){1,9}"
_CALL = r"[A-Za-z_][\w.]*\("
_CODE = rf"[\w.]+[(\[<].*|[(<{{].*|\$[({{].*|%\(.*|(?:{_VARIABLE})(?:[,;)]+|->.*|\[.*)|[A-Za-z_.]+[,;)]+:?|\*+"
_ATTRIBUTE = r"[A-Za-z_]+(\.[A-Za-z_]+)+"
_NO_VALUES = ("string", "false", "required", "optional", "invalid", "missing", "expired", "expected", "undefined")


def without_tokens(text: str) -> str:
    """A source's text, with each secret that its own form gives away replaced by a word on it. Every line stays."""
    text = without_private_keys(text)
    if "://" in text and "@" in text:
        text = re.sub(_STRONG_IN_ADDRESS, _without_group, text)
    if any(sign in text for sign in _CLOUD_KEY_SIGNS):
        text = re.sub(_CLOUD_KEY, _without_group, text)
    if any(sign in text for sign in _TOKEN_SIGNS):
        text = _any_token().sub(lambda found: f"[masked {list(_TOKENS)[(found.lastindex or 1) - 1]}]", text)
    return text


def without_private_keys(text: str) -> str:
    """The first step of `without_tokens`. No other secret spans lines, so after it each line can be masked alone."""
    return re.sub(_KEY_BODY, _without_key_lines, text) if "PRIVATE KEY" in text else text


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
    text = re.sub(_UNQUOTED, lambda found: _without_group(found) if _is_secret(found) else found[0], text)
    text = re.sub(_WITH_A_DIGIT, lambda found: found[0] if _is_call(found) else _without_group(found), text)
    return re.sub(_KEY_WITHOUT_A_DIGIT, _without_group, text)


@cache
def _any_token() -> re.Pattern[str]:
    kinds = "|".join(f"({pattern})" for pattern in _TOKENS.values())
    return re.compile(rf"(?:(?<![-A-Za-z0-9])|(?<=\\n)|(?<=-)(?!sk-|eyJ))(?:{kinds})")


def _is_secret(assignment: re.Match[str]) -> bool:
    """Whether a bare value is no code. A `token` is often a parser's, so it must not look like a word either."""
    name, value = assignment["name"], assignment["value"]
    is_folder = name.lower() == "pwd" and value.startswith("/")
    if is_folder or re.fullmatch(_CODE, value) or value.lower().rstrip(".") in _NO_VALUES:
        return False
    is_environment = name.isupper() and assignment["gets"] == "=" and not value.isupper()
    repeats_name = re.search(f"(?i){_NAME}", value) and re.fullmatch(r"[A-Za-z_.]+\W?", value)
    if not is_environment and (repeats_name or re.fullmatch(_ATTRIBUTE, value)):
        return False
    is_password = re.fullmatch(_PASSWORD, name.lower()) is not None
    return is_password or (len(value) >= 8 and not re.fullmatch(r"[A-Za-z_]{,19}", value))


def _is_call(assignment: re.Match[str]) -> bool:
    return re.fullmatch(_CALL, assignment.string[assignment.start(1) : assignment.end(1) + 1]) is not None


def _without_key_lines(body: re.Match[str]) -> str:
    return re.sub(r"(?<!\\)[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+", MASKED_KEY, body[0])


def _without_group(found: re.Match[str]) -> str:
    begin, stop = found.span(found.lastindex or 0)
    if found.string.startswith("[masked", begin) or re.fullmatch(f"{_VARIABLE}|{_TEMPLATE}", found.string[begin:stop]):
        return found[0]
    return f"{found.string[found.start() : begin]}[masked]{found.string[stop : found.end()]}"
