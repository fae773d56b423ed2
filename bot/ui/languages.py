"""The languages on offer, and the current language, in which pages are drawn."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, lru_cache, partial, wraps
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_group_symbol

from bot.model.settings import ENGLISH

T = TypeVar("T")
P = ParamSpec("P")

FOLDER = Path(__file__).with_name("catalogues")
CATALOGUES = {path.stem: path for path in sorted(FOLDER.glob("*.po"))}
LANGUAGES = (ENGLISH, *CATALOGUES)

spoken = ContextVar("spoken", default=ENGLISH)
"""The current language's code: the member's, unless a message has a language of its own."""


class Language(NamedTuple):
    messages: NullTranslations
    locale: Locale
    thousands: str  # the separator, as in 1,000
    originals: frozenset[str] = frozenset()  # the English messages in its catalogue
    translations: frozenset[str] = frozenset()  # what it shows for them


@cache
def load(code: str) -> Language:
    """Read a language's catalogue. A stored language that has lost its catalogue is English."""
    if code not in CATALOGUES:
        return Language(NullTranslations(), Locale("en", "GB"), ",")  # no comma before "and"
    compiled, locale = io.BytesIO(), Locale.parse(code)
    with CATALOGUES[code].open("rb") as file:
        catalogue = read_po(file)
    write_mo(compiled, catalogue)
    compiled.seek(0)
    messages = GNUTranslations(compiled)
    originals = frozenset(each.id for each in catalogue if isinstance(each.id, str))
    translations = frozenset(map(messages.gettext, originals))
    return Language(messages, locale, get_group_symbol(locale), originals, translations)


def current() -> Language:
    return load(spoken.get())


def language_of(locale: str) -> str:
    """Return the nearest language to one of Discord's locales, such as "es-419"."""
    nearest = locale.replace("-", "_"), locale.partition("-")[0]
    return next((code for code in nearest if code in CATALOGUES), ENGLISH)


def language_of_labels(labels: Iterable[str], preferred: str) -> str:
    """Return the language that has the most of these labels, or `preferred` if none has more.

    This tells a message's language from its buttons. Nothing else records it for a panel, a board,
    a private reply or a finished game.
    """
    shown = set(labels)
    if shown <= _wording_of(preferred):
        return preferred
    return max((preferred, *LANGUAGES), key=lambda code: len(shown & _wording_of(code)))


@cache
def _wording_of(code: str) -> frozenset[str]:
    """Return all that a language can show. For English, that is what the catalogues translate."""
    if code in CATALOGUES:
        return load(code).translations
    return frozenset().union(*(load(each).originals for each in CATALOGUES))


def own_name(code: str) -> str:
    """Return a language's name in that language."""
    name = Locale.parse(code).get_display_name() or code
    return name[0].upper() + name[1:]


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Make this the current language inside the `with` block."""
    token = spoken.set(code)
    try:
        yield
    finally:
        spoken.reset(token)


def in_current_language(function: Callable[[], T]) -> Callable[[], T]:
    """Bind a function to the language that is current now, for a call that is made later."""
    return partial(copy_context().run, function)


def cached_by_language(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function whose result depends only on its arguments and the current language.

    Never pass the function a member's name, which the cache would keep after its deletion.
    """

    @lru_cache(maxsize=1024)
    def cached(_messages: object, /, *args: Any, **kwargs: Any) -> T:
        return function(*args, **kwargs)

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        return cached(load(spoken.get()).messages, *args, **kwargs)  # type: ignore[arg-type]

    return wrapper
