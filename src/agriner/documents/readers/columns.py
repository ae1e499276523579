"""What the name of a column, or of a JSON key, says about its values.

A file is read before a model is chosen, so the `columns.toml` of every domain applies.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from agriner.text.patterns import any_of

TEXT_NAMES = (
    *("text", "文本", "正文", "全文", "原文", "标签内容", "标签文本", "标签全文", "文本内容"),
    *("内容", "句子", "sentence", "body"),
)
"""Names that mark the text, best first. `content` is not one: it may also mean 含量."""

_DOMAINS = [
    tomllib.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).parents[2].glob("domains/*/columns.toml"))
]
_ENGLISH = [entry for domain in _DOMAINS for entry in domain.get("english", {}).items()]

FACT_HEADING = re.compile(any_of(word for domain in _DOMAINS for word in domain.get("facts", ())))
"""A heading whose value is a fact to extract, not a note about the text beside it."""


def plain_name(name: str) -> str:
    """A column's name without the case and spaces that people type differently."""
    return "".join(name.split()).lower()


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    wanted = plain_name(wanted)
    return next((name for name in names if plain_name(name) == wanted), None)


def is_fact(name: str) -> bool:
    return bool(FACT_HEADING.search(heading_of(name)))


@lru_cache(maxsize=1024)
def heading_of(name: str) -> str:
    """The models read Chinese, so a usual English name becomes its Chinese heading."""
    key = name.lower().replace(" ", "_").removesuffix("_raw")
    known = (chinese for chinese, keys in _ENGLISH if re.fullmatch(keys, key))
    return next(known, name.rstrip("：:"))
