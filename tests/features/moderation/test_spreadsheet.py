"""The standings, as a file for Excel."""

import codecs
import csv

import pytest

from bot.features.moderation.spreadsheet import as_csv, of_season
from bot.model.member import Member
from bot.play.refusals import Refusal
from bot.store.records.boards import Totals
from tests.parlour import SERVER


def rows_of(contents, **dialect):
    assert contents.startswith(codecs.BOM_UTF8)
    return list(csv.reader(contents.decode("utf-8-sig").splitlines(), **dialect))[1:]


def file_with(name):
    return as_csv([(Member(1, 1234567890123456789, name, False), Totals(3, 2, 0, 1, 2, 7, 10))])


def test_accents_commas_and_long_ids_stay_whole():
    name = 'Ștefan, "Zoë"'
    row = ["1", name, '="1234567890123456789"', "2", "3", "67%", "2", "7", "10"]
    assert rows_of(file_with(name)) == [row]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "a;=1", 'a;"=1'])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_name_starts_a_formula(name, delimiter):
    (row,) = rows_of(file_with(name), delimiter=delimiter)
    formulas = [cell for cell in row if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert formulas in ([], ['="1234567890123456789"'])


async def test_a_season_s_file_shares_ranks_and_leaves_out_the_banned(club):
    await club.win(club.ana, club.ben)
    await club.win(club.cy, club.ben)
    await club.end_season()

    async def listed(season):
        return [
            row[:2] for row in rows_of((await of_season(club.services, SERVER, season)).contents)
        ]

    assert await listed(1) == [["1", "Ana"], ["1", "Cy"], ["", "Ben"]]
    await club.ban(club.ana)
    assert await listed(1) == [["1", "Cy"], ["", "Ben"]]
    for season, reason in ((None, "NOTHING_TO_EXPORT"), (3, "UNKNOWN_SEASON")):
        with pytest.raises(Refusal, match=reason):
            await listed(season)
