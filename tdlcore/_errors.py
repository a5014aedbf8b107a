"""The errors that the command line reports without a traceback, and lists for messages."""

from collections.abc import Callable, Iterable, Sequence


class BookError(Exception):
    """A chapter did not run, or a page did not build."""


class Option(str):
    """The keyword of an option, where it stands in a message."""


class OptionError(ValueError):
    """A message in parts, some of which are options. Each caller spells those in its own way.

    >>> error = OptionError("column 'seed' is unclear: set ", Option("date_order"))
    >>> print(error, error.worded(str.upper), sep="; ")
    column 'seed' is unclear: set date_order; column 'seed' is unclear: set DATE_ORDER
    """

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, spell: Callable[[str], str]) -> str:
        """Return the message, with each option as ``spell`` writes it."""
        return "".join(spell(part) if isinstance(part, Option) else part for part in self.args)


def ask(questions: Iterable[ValueError]) -> None:
    """Raise one error that lists all the questions, if there are any."""
    found = list(questions)
    if len(found) == 1:
        raise found[0]
    if found:
        parts = (part for question in found for part in ("\n- ", *question.args))
        raise OptionError(f"{len(found)} things must be settled first:", *parts)


def listed(values: Iterable[object], most: int = 5) -> str:
    """Return the first few values, for a message.

    >>> listed("abcd", 2)
    "'a', 'b' and 2 more"
    """
    shown = [repr(str(v)[:60] if isinstance(v, str) else v) for v in values]
    first = ", ".join(shown[:most])
    return f"{first} and {len(shown) - most:,} more" if len(shown) > most else first


def joined(parts: Sequence[str], last: str = "and") -> str:
    """Return a list in words.

    >>> joined(["a", "b", "c"], "or")
    'a, b or c'
    """
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if parts[1:] else parts[0]
