"""Turn the values that readers yield into ones that Postgres can store."""

import math
import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime, time
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

from dbtse.readers import limits
from dbtse.readers.files import UNDECODABLE
from dbtse.readers.limits import BadRecord

MISSING = frozenset({"", "None", "null", "NULL", "NaN", "nan", "N/A", "n/a", "#N/A", "\\N"})
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECOMPOSED = re.compile("[\u0300-\u036f\u1160-\u11ff\u3099\u309a]")
_TRACKING = re.compile(r"(utm_\w*|fbclid|gclid)(=|$)", re.I)
_WHOLE_NUMBER = re.compile(r"\d+\.0")


def storable(text: str) -> str:
    """Without NUL and lone surrogates, neither of which Postgres accepts."""
    if "\0" in text:
        text = text.replace("\0", "")
    if not text.isascii():
        try:
            text.encode("utf-16")  # the quickest way to find a surrogate
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def as_text(value: Any, depth: int = 0) -> str:
    """A title or a body. Paragraphs in a list are joined."""
    if type(value) is str:
        if UNDECODABLE in value:
            raise BadRecord("it has bytes that are not valid in the file's encoding; see --encoding")
        text = storable(value).strip()
        # Text that was saved with its accents apart is so throughout, so its opening tells.
        return unicodedata.normalize("NFC", text) if _DECOMPOSED.search(text, 0, 200) else text
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if depth > limits.NESTING:
        raise BadRecord(limits.TOO_DEEP)
    if isinstance(value, list | tuple):
        return "\n\n".join(filter(None, (as_text(part, depth + 1) for part in value)))
    if isinstance(value, Mapping):
        parts = [value[key] for key in _TEXT_PARTS if key in value]
        if value and not parts:
            raise BadRecord(f"an object with the keys {', '.join(map(str, value))} stands where text should")
        return as_text(parts, depth + 1)
    if isinstance(value, bytes):
        return as_text(value.decode("utf-8", "dbtse.mark"))
    if isinstance(value, datetime | date):
        return value.isoformat()
    return as_text(str(int(value) if isinstance(value, float) and value.is_integer() else value))


# In reading order: fundus's body and its sections, WordPress, and MongoDB's extended JSON.
_TEXT_PARTS = ("summary", "sections", "headline", "paragraphs", "text", "rendered", "$oid", "$date")


def as_label(value: Any) -> str | None:
    """A short value, or None for the usual spellings of a missing one."""
    if value is None:
        return None
    text = value.strip() if type(value) is str and value.isascii() and "\0" not in value else as_text(value)
    return None if text in MISSING else text


def as_id(value: Any) -> str | None:
    """pandas and spreadsheets write 12 as 12.0."""
    text = as_label(value)
    return text[:-2] if text and text.endswith(".0") and _WHOLE_NUMBER.fullmatch(text) else text


def as_name(value: Any) -> str | None:
    """An outlet or a topic: a string, an object with a name, or the first of a list."""
    if type(value) is not str:
        if isinstance(value, list | tuple):
            value = value[0] if value else None
        if isinstance(value, Mapping):
            value = next(filter(None, map(value.get, ("name", "title", "domain", "id"))), None)
    name = as_label(value)
    return name and name.replace("\xa0", " ")


def as_json(value: Any, depth: int = 0) -> Any:
    """What jsonb can hold of any value."""
    if isinstance(value, str):
        return storable(value).replace(UNDECODABLE, "\ufffd")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if depth >= limits.NESTING:
        raise BadRecord(limits.TOO_DEEP)
    if isinstance(value, Mapping):
        return {storable(str(key)): as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item, depth + 1) for item in value]
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    return value.isoformat() if isinstance(value, date | time) else storable(str(value))


def canonical_url(url: str) -> str:
    """Without tracking parameters and the fragment, unless that is a route such as #!/story/1."""
    address, _, fragment = url.partition("#")
    page, _, query = address.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part)) if query else ""
    return page + (f"?{kept}" if kept else "") + (f"#{fragment}" if fragment.startswith(("!", "/")) else "")


def outlet_of_url(url: str) -> str | None:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        return None
    return host.removeprefix("www.") if host else None


@lru_cache(maxsize=1024)
def language_code(written: str) -> str | None:
    """The code en from en-US, eng or English. None leaves the language to be identified."""
    code = re.split("[-_]", written.casefold())[0]
    if len(code) == 2 and code.isascii() and code.isalpha():
        return code
    return _language_names().get(code)


@cache
def _language_names() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    english = Locale("en").languages
    codes = {code: code for code in map(str, english) if code.isalpha() and code not in ("und", "mul", "zxx")}
    aliases = {alias: str(code) for alias, code in get_global("language_aliases").items() if code in codes}
    return codes | aliases | {english[code].casefold(): code for code in codes}
