"""Whether a setting is a secret: by its name, and by its value where the name leaves doubt."""

import functools
import re
from enum import IntEnum


class Suspicion(IntEnum):
    NONE = 0
    POSSIBLE = 1  # As FOO_PASS, which may be a compiler's.
    SURE = 2


# One of these is in every name that raises a suspicion.
STEMS = ("pass", "pw", "pat", "token", "secret", "cred", "key", "auth", "cookie")

# What has a password, so that DB_PASS is one and FIRST_PASS need not be.
_ACCOUNTS = (
    "account|admin|amqp|auth|db|database|docker|elastic|email|ftp|git|github|gitlab|http|imap|"
    "ipmi|bmc|keystore|ldap|login|mail|mariadb|mongo|mongodb|mqtt|mysql|pg|postgres|proxy|"
    "rabbitmq|redis|registry|root|sasl|smb|smtp|sql|ssh|sudo|user|vnc|vpn|wifi"
)
_KINDS_OF_KEY = (
    "access|account|anthropic|api|app|auth|deploy|encryption|licen[cs]e|master|openai|private|"
    "secret|service|signing|stripe"
)
_SURE = re.compile(
    rf"""passw(or)?d$ | passphrase$ | (^|_)(secret|(auth|api|access)?token|credentials?|creds)$
    | (^|_)({_KINDS_OF_KEY})_?key$ | (^|_)({_ACCOUNTS})_?(pass|pwd|pw)$
    | (^|_)(gh|github|gitlab|azure|devops)_pat$ | ^(requirepass|rediscli_auth|secret_key_base)$""",
    re.VERBOSE,
)
_POSSIBLE = re.compile(
    rf"""(^|_)(pass|pwd|auth|cookie)$ | _(pw|pat|key)$
    | (^|_)(passw(or)?d|secret|token|({_KINDS_OF_KEY})_?key)_""",
    re.VERBOSE,
)
# A name that says something about a secret, or that uses the word in another sense.
_ABOUT = re.compile(
    r"""_(file|path|dir|name|id|url|uri|size|len|length|bits|bytes|count|limit|type|mode|hash|ttl
        |addr|address|offset|pattern|format|env|var)$
    | (^|_)(llvm|opt|gcc|clang|compiler|render|first|second|last|warmup)_pass$
    | (^|_)(aes|cache|sort|public|pub|primary|foreign|partition|hash|map|lookup|start|end|test
        |hot|host)_key$
    | (^|_)(bos|eos|pad|unk|sep|cls|mask|stop|start|end)_token$""",
    re.VERBOSE,
)
_SWITCH = re.compile(r"|[01]|true|false|yes|no|on|off|none|null", re.IGNORECASE)
_REFERENCE = re.compile(r"\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$\d|\$[({].*|<.*>|\{\{.*", re.DOTALL)
_PATH = re.compile(r"(~|\.{1,2})?(/[\w .+@-]+)+/?|[\w.+-]+(/[\w.+-]+)*\.[a-z]{1,5}")
_PLAIN_KEY = re.compile(r".{,15}|[0-9a-fA-F]+|.*@.*\..*")
_BASE64 = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z0-9+/]{32,}=*")


@functools.lru_cache(maxsize=10_000)
def suspicion(name: str) -> Suspicion:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", name).lower()
    words = words.rstrip("0123456789").strip("_")  # As in DB_PASSWORD2.
    if _ABOUT.search(words):
        return Suspicion.NONE
    if _SURE.search(words):
        return Suspicion.SURE
    return Suspicion.POSSIBLE if _POSSIBLE.search(words) else Suspicion.NONE


def is_stand_in(value: str) -> bool:
    """A switch, or something that stands where a value would: `$TOKEN`, `<your key>`."""
    return bool(_SWITCH.fullmatch(value) or _REFERENCE.fullmatch(value))


def is_path(value: str) -> bool:
    return bool(_PATH.fullmatch(value)) and not _BASE64.fullmatch(value)


def looks_chosen(value: str) -> bool:
    """As a password does, and a word, a number, a list or a path does not."""
    if len(value) < 8 or re.search(r"[\s,]|^0x|://", value) or is_path(value):
        return False
    is_mixed = re.search("[A-Za-z]", value) and re.search(r"[\d!#%@]", value)
    is_phrase = re.fullmatch(r"[A-Za-z]+(-[A-Za-z]+){3,}", value)
    return bool(is_mixed or is_phrase)


def is_secret(name: str, value: str) -> bool:
    """For a variable or a setting, whose whole value is at hand."""
    level = suspicion(name)
    # No shell expands a variable's value, so `$ecret` is what it reads.
    is_literal = re.fullmatch(r"\$[a-z_]+", value)
    if not level or (is_stand_in(value) and not is_literal):
        return False
    if level == Suspicion.POSSIBLE:
        # Anything may be a key or a cookie, and a hash often is.
        is_vague = re.search("(?i)(key|cookie|auth)$", name)
        return looks_chosen(value) and not (is_vague and _PLAIN_KEY.fullmatch(value))
    is_count = value.isdecimal() and len(value) <= 5 and "pass" not in name.lower()
    return not is_count
