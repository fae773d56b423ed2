"""Queries for each day's deal, the tries at it, and each server's scores."""

import logging
from typing import Any

import msgspec

from bot.engine.choices import Choice
from bot.engine.variants import PRESETS
from bot.features.daily.model import DailyRecord, DayRank, Deal, Try, closes_at
from bot.model.member import Member
from bot.store.database import Sql
from bot.store.members import MEMBER_COLUMNS, read_member
from bot.store.records.boards import IS_SHOWN
from bot.store.state.codec import to_json

log = logging.getLogger(__name__)

_CHOICES = msgspec.json.Decoder(tuple[Choice, ...])
_DEAL = "days.id, par, seed, secret, variant"
_TRIES = f"""
    SELECT {_DEAL}, {MEMBER_COLUMNS},
        tries.id, tries.server, step, log, press, ended_at, score, streak
    FROM tries JOIN days ON days.id = day JOIN members ON members.id = member
"""
_ADD_SCORE = "INSERT INTO daily_scores (server, day, member, score, streak, shared) VALUES"


async def deal_of(sql: Sql, day: int) -> Deal | None:
    rows = await sql.run(f"SELECT {_DEAL} FROM days WHERE id = ?", day)
    return _read_deal(rows[0]) if rows else None


async def open_day(sql: Sql, deal: Deal) -> Deal:
    """Store the deal, unless its day already has one. Return the deal that the day keeps."""
    rows = await sql.run(
        "INSERT INTO days (id, par, seed, secret, variant, due_at) VALUES (?, ?, ?, ?, ?, ?)"
        f" ON CONFLICT (id) DO UPDATE SET par = days.par RETURNING {_DEAL}",
        *(deal.day, deal.par, deal.seed, deal.secret, deal.variant.name, closes_at(deal.day)),
    )
    return _read_deal(rows[0])


async def request_next_deal(sql: Sql, now: float) -> None:
    """Set a deadline of `now` for preparing the next deal, unless one is ready."""
    await sql.run(
        "INSERT INTO next_deal (id, due_at) VALUES (1, ?1)"
        " ON CONFLICT (id) DO UPDATE SET due_at = ?1 WHERE next_deal.seed IS NULL",
        now,
    )


async def claim_request(sql: Sql, now: float, *, until: float) -> bool:
    """Keep other processes from preparing the next deal. Return False if none is due."""
    query = "UPDATE next_deal SET due_at = ? WHERE due_at <= ? RETURNING id"
    return bool(await sql.run(query, until, now))


async def store_next_deal(sql: Sql, seed: bytes, par: int) -> None:
    await sql.run(
        "INSERT INTO next_deal (id, seed, par) VALUES (1, ?1, ?2)"
        " ON CONFLICT (id) DO UPDATE SET seed = ?1, par = ?2, due_at = NULL",
        *(seed, par),
    )


async def take_next_deal(sql: Sql) -> tuple[bytes, int] | None:
    """Remove the deal that is ready, if there is one, and return its seed and par."""
    rows = await sql.run("DELETE FROM next_deal WHERE seed IS NOT NULL RETURNING seed, par")
    return (rows[0][0], rows[0][1]) if rows else None


async def close_day(sql: Sql, day: int, now: float) -> None:
    """Delete the day's secret and the hashes of who had a try, if the day is due to close."""
    query = "UPDATE days SET secret = NULL, due_at = NULL WHERE id = ? AND due_at <= ? RETURNING id"
    if await sql.run(query, day, now):
        await sql.run("DELETE FROM marks WHERE day = ?", day)


async def claim_try(sql: Sql, day: int, user_hash: bytes) -> bool:
    """Record that a user has had the day's try. Return False if that was recorded already."""
    query = "INSERT INTO marks (day, mark) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING day"
    return bool(await sql.run(query, day, user_hash))


async def begin(sql: Sql, deal: Deal, server: int, member: Member) -> Try:
    """Store a new try, and return it."""
    row: dict[str, object] = {"day": deal.day, "server": server, "member": member.id}
    return Try(await sql.add_numbered("tries", row), deal, server, member)


async def save(sql: Sql, new: Try, old: Try) -> bool:
    """Replace `old` with `new`. Return False if another press or a deletion came first."""
    rows = await sql.run(
        "UPDATE tries SET step = ?, log = ?, press = ?, ended_at = ?, score = ?, streak = ?"
        " WHERE id = ? AND press = ? RETURNING id",
        *(new.step, to_json(new.log), new.press, new.ended_at, new.score, new.streak),
        *(old.id, old.press),
    )
    return bool(rows)


async def load(sql: Sql, try_id: int) -> Try | None:
    rows = await sql.run(f"{_TRIES} WHERE tries.id = ?", try_id)
    return _read_try(rows[0]) if rows else None


async def on_day(sql: Sql, user: int, day: int) -> Try | None:
    """Return the user's try of that day, in whichever server they began it."""
    rows = await sql.run(f'{_TRIES} WHERE "user" = ? AND day = ?', user, day)
    return _read_try(rows[0]) if rows else None


async def of_member(sql: Sql, member: Member) -> list[Try]:
    rows = await sql.run(f"{_TRIES} WHERE member = ? ORDER BY day", member.id)
    return [_read_try(row) for row in rows]


async def add_score(sql: Sql, done: Try) -> None:
    """Put a finished try's score on the board of the server where it was begun."""
    row = done.server, done.deal.day, done.member.id, done.score, done.streak
    await sql.run(f"{_ADD_SCORE} (?, ?, ?, ?, ?, 0)", *row)


async def claim_share(sql: Sql, done: Try, server: int, member: Member) -> bool:
    """Put the score on that server's board, and return whether it is shared for the first time."""
    rows = await sql.run(
        f"{_ADD_SCORE} (?, ?, ?, ?, ?, 1) ON CONFLICT (server, day, member)"
        " DO UPDATE SET shared = 1 WHERE daily_scores.shared = 0 RETURNING day",
        *(server, done.deal.day, member.id, done.score, done.streak),
    )
    return bool(rows)


async def placing(sql: Sql, done: Try, server: int) -> DayRank:
    """Return where the try's score stands among that server's scores for its day."""
    own = 'SELECT id FROM members WHERE "user" = ?3 AND server = ?1'
    scores = "FROM daily_scores WHERE server = ?1 AND day = ?2"
    keys = server, done.deal.day, done.member.user
    ((ahead, tied, others, best),) = await sql.run(
        "SELECT count(CASE WHEN score > ?4 THEN 1 END), count(CASE WHEN score = ?4 THEN 1 END),"
        f" count(*), max(score) {scores} AND {IS_SHOWN} AND member NOT IN ({own})",
        *keys,
        done.score,
    )
    shared = await sql.value(f"SELECT shared {scores} AND member IN ({own})", *keys)
    return DayRank(ahead + 1, others, best or 0, shared is not None, bool(shared), tied)


async def scores_of(sql: Sql, member: Member) -> list[tuple[int, int, int, int]]:
    """Return the member's scores, each as its day, score, streak, and whether it was shared."""
    query = "SELECT day, score, streak, shared FROM daily_scores WHERE member = ? ORDER BY day"
    return await sql.run(query, member.id)


async def record_of(sql: Sql, member: Member) -> DailyRecord:
    ((days, best, at_par),) = await sql.run(
        "SELECT count(*), max(score), count(CASE WHEN score >= par THEN 1 END)"
        " FROM daily_scores LEFT JOIN days ON days.id = day WHERE member = ?",
        member.id,
    )
    return DailyRecord(days, best or 0, at_par)


async def lock(sql: Sql, try_id: int) -> None:
    """Keep other processes from deleting the try until the transaction ends."""
    await sql.run("UPDATE tries SET press = press WHERE id = ?", try_id)


async def delete_user(sql: Sql, user: int) -> None:
    """Delete a user's tries and scores. Their hashes stay, so that this buys no second try."""
    theirs = 'SELECT id FROM members WHERE "user" = ?'
    # Deleting the tries first waits for any other process that is finishing or sharing one.
    for table in ("tries", "daily_scores"):
        await sql.run(f"DELETE FROM {table} WHERE member IN ({theirs})", user)


async def delete_member(sql: Sql, member: Member) -> None:
    """Delete any try that a forgotten member began while they were being forgotten."""
    for table in ("tries", "daily_scores"):
        await sql.run(f"DELETE FROM {table} WHERE member = ?", member.id)


def _read_deal(row: Any) -> Deal:
    day, par, seed, secret, variant = row
    return Deal(day, par, seed, secret, PRESETS[variant])


def _read_try(row: Any) -> Try:
    try_id, server, step, text, *rest = row[9:]
    attempt = Try(try_id, _read_deal(row[:5]), server, read_member(row[5:9]), step, (), *rest)
    try:
        return attempt._replace(log=_CHOICES.decode(text))
    except msgspec.DecodeError:  # the game cannot go on, but its score and its streak still count
        log.warning("The choices of daily try %s are damaged", try_id)
        return attempt._replace(is_damaged=True)
