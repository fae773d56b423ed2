"""Each catalogue, held against the code. `make languages` brings one up to date."""

import re
from string import Formatter

import pytest

from bot.ui.languages import CATALOGUES, language_of, speaking
from bot.ui.text import listed
from bot.ui.wording import later, percent, say, say_count
from tests import catalogues, pseudo
from tests.catalogues import forms, read, template

each_catalogue = pytest.mark.parametrize("language", CATALOGUES)


def placeholders(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def markup(text):
    return set(re.findall("`[^`]*`", text)), text.count("**"), text.count("]("), text.count("\n")


def faults(message):
    """In one that is translated. Only the first plural form, for one thing, may lack its number."""
    english = forms(message.id)[-1]
    for place, form in enumerate(forms(message.string)):
        spared = placeholders("{count}") if message.pluralizable and not place else set()
        if placeholders(form) | spared != placeholders(english) | spared:
            yield f"wrong placeholders: {form}"
        if markup(form) != markup(english):
            yield f"wrong markup: {form}"


@each_catalogue
def test_every_message_is_translated_and_none_is_left_over(language):
    catalogue = read(CATALOGUES[language])
    done = {
        (each.context, each.id)
        for each in catalogue
        if each.id and all(forms(each.string)) and not each.fuzzy
    }
    assert done == {(each.context, each.id) for each in template()}
    assert {len(each.string) for each in catalogue if each.pluralizable} == {catalogue.num_plurals}


@each_catalogue
def test_every_translation_keeps_its_placeholders_and_markup(language):
    assert [fault for each in read(CATALOGUES[language]) if each.id for fault in faults(each)] == []


@pytest.mark.parametrize("wrong", ["{nume} **x**", "**x**", "{name!r} **x**", "{name} x"])
def test_a_wrong_placeholder_or_lost_markup_is_noticed(wrong):
    assert list(faults(catalogues.Catalog().add("{name} **wins**", wrong)))


def test_making_the_languages_keeps_translations_and_starts_a_new_one(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    (tmp_path / "ro.po").write_bytes(CATALOGUES["ro"].read_bytes())
    assert catalogues.update("ro") == []
    assert len(catalogues.update("it")) == len(template())


def test_romanian_has_three_plurals_and_commas_below():
    with speaking("ro"):
        said = [say_count("{count} card", "{count} cards", n) for n in (1, 0, 19, 20, 101, 1000)]
    assert said == ["1 carte", "0 cărți", "19 cărți", "20 de cărți", "101 cărți", "1.000 de cărți"]
    assert not re.search("[şţŞŢ]", CATALOGUES["ro"].read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ("A, B and C", "50%")),
        ("de", ("A, B und C", "50\xa0%")),
        ("gone", ("A, B and C", "50%")),
    ],
)
def test_lists_and_percentages_follow_the_language(language, expected):
    with speaking(language):
        assert (listed("ABC"), percent(0.5)) == expected


def test_each_of_discord_s_locales_has_the_nearest_language():
    nearest = {"es-ES": "es", "es-419": "es", "pt-BR": "pt_BR", "en-GB": "en", "xx": "en"}
    assert {locale: language_of(locale) for locale in nearest} == nearest


def test_a_missing_message_is_english(tmp_path):
    with pseudo.installed(tmp_path, leaving_out=["Flip"]), speaking(pseudo.PSEUDO):
        assert (say("Flip"), say("Auto")) == ("Flip", pseudo.disguised("Auto"))


def test_a_phrase_reads_as_english_wherever_it_was_made():
    with speaking("de"):
        phrase = later("Page {page} of {pages}", pages=1000)
        assert (phrase, phrase.said(page=1)) == ("Page {page} of 1,000", "Seite 1 von 1.000")
