"""The errors that the command line reports without a traceback."""

from collections.abc import Callable, Iterable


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
