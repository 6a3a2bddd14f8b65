"""The word lists and patterns of rules/text/, which act before there is a tree.

>>> TextRules.named("words").pattern("clitic").fullmatch("n't") is not None
True
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from rolelogic.errors import RolelogicError, input_error
from rolelogic.rule_files import library, read_text, short_name

_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_NOTHING = "(?!)"


@dataclass(frozen=True, slots=True)
class TextRules:
    """One TOML file. A fault in it names the file and the entry."""

    name: str
    sections: dict[str, Any]

    @staticmethod
    @cache
    def named(stem: str) -> "TextRules":
        path = library() / "text" / f"{stem}.toml"
        return TextRules.parse(read_text(path), short_name(path))

    @staticmethod
    def parse(text: str, name: str) -> "TextRules":
        try:
            return TextRules(name, tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise input_error(name, None, f"this is not TOML: {error}") from None

    def table(self, *keys: str) -> dict[str, str]:
        """The entries under `[key.key…]`, in order."""
        found: Any = self.sections
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        if not isinstance(found, dict) or not all(isinstance(v, str) for v in found.values()):
            raise self.error(f'[{".".join(keys)}] is needed, with entries like name = "text"')
        return found

    def tables(self, key: str) -> dict[str, dict[str, str]]:
        """Each `[key.name]`, in order."""
        names = self.sections.get(key)
        if not isinstance(names, dict):
            raise self.error(f"a table like [{key}.name] is needed")
        return {name: self.table(key, name) for name in names}

    def words(self, name: str) -> list[str]:
        return self._entry("lists", name).split()

    def pattern(self, name: str) -> re.Pattern[str]:
        return self.compiled(self._expanded(name, ()), f"the pattern {name}")

    def compiled(self, expression: str, what: str, replacement: str = "") -> re.Pattern[str]:
        """`replacement` is checked too, since it may name the expression's groups."""
        try:
            pattern = re.compile(expression, re.VERBOSE)
            pattern.sub(replacement, "")
        except (re.error, IndexError) as error:
            reason = getattr(error, "msg", error)
            raise self.error(f"{what} is no regular expression: {reason}") from None
        return pattern

    def error(self, problem: str) -> RolelogicError:
        return input_error(self.name, None, problem)

    def _entry(self, section: str, name: str) -> str:
        if name not in (entries := self.table(section)):
            raise self.error(f"{name} is missing; add it under [{section}]")
        return entries[name]

    def _expanded(self, name: str, above: tuple[str, ...]) -> str:
        if name in above:
            raise self.error(f"the pattern {name} contains itself; remove one {{{name}}}")
        if name in self.table("lists"):
            return "|".join(map(re.escape, self.words(name))) or _NOTHING
        return _REFERENCE.sub(  # The line end closes any comment.
            lambda match: f"(?:{self._expanded(match[1], (*above, name))}\n)",
            self._entry("patterns", name),
        )
