"""Finds secrets in any text by their form. It asks no server, and guesses nothing from entropy."""

import functools
import importlib
import re
from collections.abc import Iterator

from harness.store import secret_names
from harness.store.secret_names import STEMS, Suspicion, is_secret, looks_chosen, suspicion

Span = tuple[int, int]

# Those of detect-secrets' detectors that go by a prefix which no word or hash has.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "jwt": "JwtTokenDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
}
# Kinds of token that its release does not know.
_NEWER_TOKENS = (
    r"github_pat_\w{22,}",
    r"hf_[A-Za-z0-9]{30,}",
    r"npm_[A-Za-z0-9]{36}",
    r"sk-(?:ant|proj|svcacct)-[\w-]{20,}",
    r"AIza[\w-]{35}",
    r"AGE-SECRET-KEY-1[0-9A-Z]{58}",
    r"xox[abposr]-[\w-]{20,}",
)
_LONG_WORD = re.compile(r"[\w-]{16}")
_REST_OF_TOKEN = re.compile(r"(?:\.?[\w-])*")
_PRIVATE_KEY = re.compile(
    # A header alone, as a program that reads keys has it, is no key.
    r"""-----BEGIN[ A-Z0-9]*PRIVATE\ KEY(?:\ BLOCK)?-----
    (?:\s|\\[nr]|")+ (?:[\w-]+:\ .*\s+)* [\w+/=-]{12}
    (?: [\s\S]{0,20000}? -----END[ A-Z0-9]*----- | [\w+/=\s]* )""",
    re.VERBOSE,
)
_PUTTY_KEY = re.compile(r"Private-Lines: \d+\s[\w+/=\s]+")

# A bare value is matched ahead and then taken whole, so that no part of a call passes for one.
_VALUE = r"""(?:\\?"(?P<double>[^"\\\n\0]{1,2000})\\?"|'(?P<single>[^'\n\0]{1,2000})'
    |(?=(?P<bare>[^\s\0"'`\\,;&|()\[\]{}<>]{1,2000}))(?P=bare)(?![(\[{]))"""
# As in a Makefile, in Ruby, and in a shell's ${NAME:-default}.
_SIGN = r":-(?=[^}\s]*\})|[ \t]*(?:[?:]?=>?|:)[ \t]*|[ \t]+"
_ASSIGNED = re.compile(rf"""\\?["']?\]?(?P<sign>{_SIGN}){_VALUE}""", re.VERBOSE)
_NAME_BEFORE = re.compile(r"[A-Za-z0-9_-]*\Z")
# Each of the rest starts with fixed text, since Python's `re` is quick only at finding that.
_NAME_ENDS = [re.compile(rf"""{stem}[\w-]{{0,40}}(?=\\?["']?\]?[ \t=:?])""") for stem in STEMS]
_IN_CONTEXT = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        r"""://[^\s/:@"']*:(?P<bare>[^\s/"'\0]+)@[\w\[$]""",
        r"""://(?P<bare>(?=[A-Za-z_-]*\d)[\w-]{16,})@""",
        r"""\?(?:[^\s&"']*&){0,20}?(?:key|sig|signature|x-amz-signature)=(?P<bare>[\w%+/=.-]{12,})""",
        r"""authorization\\?["']?[:=]\s*\\?["']?(?:(?:bearer|basic|token)\ +)?
            (?P<bare>[\w+/=.~-]{8,})""",
        r"""bearer\ +(?P<bare>(?=[a-z_.-]*\d)[\w+/=.~-]{12,})""",
        r"""machine\s+\S+\s+login\s+\S+\s+password\s+(?P<bare>\S+)""",
        r"""curl\ [^\n|;]{0,300}?(?<=\ )(?:-u\ ?|--(?:proxy-)?user[\ =])["']?[^\s:]+:
            (?P<bare>[^\s"']+)""",
        r"""(?<![\w-])ab\ (?:[^\n|;&]{0,300}?\ )?-[ap]\ *["']?[^\s:/]+:(?P<bare>[^\s"'/]+)""",
        r""":(?P<bare>[^\s:@"']+)@(?:tcp|unix)\(""",
        r"""<(?:password|passphrase|secret|api_?key)>(?P<bare>[^<\s]{6,})</""",
        rf"""ipmitool\ (?:[^\n|;&]{{0,300}}?\ )?-p\ +(?!\d+\b){_VALUE}""",
        rf"""sshpass\ +-p\ *{_VALUE}""",
        rf"""redis-(?:cli|benchmark)\ (?:[^\n|;&]{{0,300}}?\ )?(?:-a|--pass)\ +{_VALUE}""",
        rf"""mysql(?:slap|dump|admin)?\ (?:[^\n|;&]{{0,300}}?\ )?-p(?!\d+\b){_VALUE}""",
    )
]
# What messages and manuals put where a password would be.
_NO_PASSWORD = re.compile(
    r"(my|your)?pass(wo?r?d)?|filename|required|optional|incorrect|invalid|missing|expired|denied|failed|enabled|"
    r"disabled|prompt|string|hidden|undefined|unknown|x+|\*+|\.+|%\w|<redacted.*|\{(?s:.*)",
    re.IGNORECASE,
)
_EXPRESSION = re.compile(r"[*&!~-]*[A-Za-z_]\w*((\.|->|::)[A-Za-z_]\w*)+|[*&=%/:].*")
_WORDS_JOINED = re.compile(r"[A-Za-z]*(_[A-Za-z]+)+")
_SNAKE_CASE = re.compile(r"[a-z0-9]*(_+[a-z0-9]+)*_+[a-z]+\d*|[A-Z0-9]*(_+[A-Z0-9]+)+")
_FORMAT = re.compile(r"%\d*l*[dsux](?![a-z])")
_NUMBER = re.compile(r"[\d.]+(e[-+]?\d+)?")
_END_OF_ARGUMENT = re.compile(r"\)|,\s")
_END_OF_SETTING = re.compile(r"""[ \t]*([\r\n#}"']|\\n|$|, *[\w-]+:|-[-\w])""")
_COMPILERS_PASS = re.compile(r"[a-z][a-z0-9]*(-[a-z]+)+")
_END_OF_LINE = re.compile(r"[ \t]*(\r?\n|$)")
_DEFINED = re.compile(r"(#define|\bENV|\bsetenv)[ \t]+\w+\Z")
# What a probe in C tries to read.
_CANARY = re.compile(r"(\bchar\b[ \t*]*(const[ \t]+)?|#define[ \t]+)secret\Z", re.IGNORECASE)
_SHORTEST = 6


@functools.cache
def _token_patterns() -> list[re.Pattern[str]]:
    patterns = list(map(re.compile, _NEWER_TOKENS))
    for module, name in _DETECTORS.items():
        detector = getattr(importlib.import_module(f"detect_secrets.plugins.{module}"), name)
        # One that ignores case is slow on a kernel's tree. A name finds what those would.
        patterns += [one for one in detector.denylist if not one.flags & re.IGNORECASE]
    return [*patterns, re.compile(r"https://hooks\.slack\.com/services/[\w/]{20,}")]


def _tokens(text: str) -> Iterator[Span]:
    for pattern in _token_patterns() if _LONG_WORD.search(text) else ():
        for found in pattern.finditer(text):
            start = found.start()
            rest = _REST_OF_TOKEN.match(text, found.end())
            assert rest
            is_within_a_word = text[start - 1 : start].isalnum() and text[start - 2] != "\\"
            if not is_within_a_word:
                yield start, rest.end()


def _value_span(found: re.Match[str]) -> Span:
    assert found.lastgroup
    return found.span(found.lastgroup)


def _is_placeholder(value: str) -> bool:
    return secret_names.is_stand_in(value) or bool(_NO_PASSWORD.fullmatch(value))


def _names_a_secret(value: str) -> bool:
    """As in `password=password`, or `"api_key": "apiKey"`."""
    return value.isalpha() and bool(suspicion(value))


def _is_code(assigned: re.Match[str]) -> bool:
    """Without quotes, a value is a text to a shell or in a config file, and else an expression."""
    value, sign = assigned["bare"], assigned["sign"]
    if not value:
        return False
    after = assigned.string[assigned.end() : assigned.end() + 80]
    if _EXPRESSION.fullmatch(value) or (value.endswith("-") and after.startswith(">")):
        return True
    if sign == "=" or sign.isspace():
        is_argument = value.isidentifier() and _END_OF_ARGUMENT.match(after)
        return bool(is_argument or _WORDS_JOINED.fullmatch(value))
    if _SNAKE_CASE.fullmatch(value) or _FORMAT.search(value):
        return True
    return not _END_OF_SETTING.match(after)


def _is_plainly_set(name: str, assigned: re.Match[str], value: str) -> bool:
    """Under a name that leaves no doubt, `Winter.2024` or `horse_battery` is no expression."""
    if suspicion(name) != Suspicion.SURE or value.startswith(("/", "~", ".", "%", "*", "&")):
        return False
    sign, is_password = assigned["sign"], "pass" in name.lower()
    if sign in ("=", ":-") and (name.isupper() or name.startswith("--")):
        return is_password or looks_chosen(value)
    ends_its_line = _END_OF_LINE.match(assigned.string, assigned.end())
    return is_password and bool(ends_its_line) and looks_chosen(value)


def _is_assigned_secret(name: str, assigned: re.Match[str], value: str) -> bool:
    """Stricter than for a variable, since code and prose are full of `token = next`."""
    sign, is_option = assigned["sign"], name.startswith("-")
    if len(value) < _SHORTEST or _is_placeholder(value):
        return False
    if value.startswith(("0x", "$", "-", " ")) or _names_a_secret(value):
        return False
    before = assigned.string[max(assigned.start() - len(name) - 40, 0) : assigned.start()]
    if _CANARY.search(before):
        return False
    if _is_plainly_set(name, assigned, value):
        return True
    if secret_names.is_path(value) or _is_code(assigned):
        return False
    if sign.isspace() and not (is_option or name == "requirepass" or _DEFINED.search(before)):
        return False
    if name.lower() == "pass" and sign != "=":  # A test's verdict.
        return False
    if name == "pass" and _COMPILERS_PASS.fullmatch(value):
        return False
    if suspicion(name) == Suspicion.POSSIBLE:
        return is_secret(name, value)
    if "pass" in name.lower():
        return " " not in value or sign == "=" or is_option
    if _NUMBER.fullmatch(value) or " " in value:
        return False
    is_for_a_shell = is_option or (sign == "=" and name.isupper())
    is_everyday_word = name.lower() in ("token", "secret") and sign != "="
    return is_for_a_shell or looks_chosen(value) or (len(value) >= 12 and not is_everyday_word)


def _assignments(text: str, lowered: str) -> Iterator[Span]:
    for pattern in _NAME_ENDS:
        for ending in pattern.finditer(lowered):
            assigned = _ASSIGNED.match(text, ending.end())
            if not assigned:
                continue
            before = _NAME_BEFORE.search(text, max(ending.start() - 60, 0), ending.start())
            assert before
            name = text[before.start() : ending.end()]
            start, end = _value_span(assigned)
            if suspicion(name) and _is_assigned_secret(name, assigned, text[start:end]):
                yield start, end


def _in_context(text: str, lowered: str) -> Iterator[Span]:
    for pattern in _IN_CONTEXT:
        for start, end in map(_value_span, pattern.finditer(lowered)):
            if not _is_placeholder(text[start:end]):
                yield start, end


def merged(spans: list[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def find_unmistakable(text: str) -> list[Span]:
    """Private keys and vendors' tokens, which need nothing around them to be known."""
    keys = [found.span() for form in (_PRIVATE_KEY, _PUTTY_KEY) for found in form.finditer(text)]
    return [*keys, *_tokens(text)]


def find(text: str) -> list[Span]:
    """Where the secrets themselves are, without the names or the hosts around them."""
    if len(text) < _SHORTEST:
        return []
    # `str.lower` may change a text's length.
    lowered = text.encode("ascii", "replace").lower().decode()
    by_context = [*_assignments(text, lowered), *_in_context(text, lowered)]
    return merged([*find_unmistakable(text), *by_context])


def values(text: str) -> list[str]:
    return [text[start:end] for start, end in find(text)]
