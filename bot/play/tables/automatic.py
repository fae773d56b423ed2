"""The moves that need no person: those of the bot, and of seats on Auto or Until war.

A game in which no person is needed plays itself in frames. A frame is a run of battles that ends in
one update of the table's message. A stop is the battle at which a frame ends.

Where players flip in turn, an automatic move can begin a battle before anyone has seen how the last
battle ended. The table then keeps the game as it was between the two battles, and shows that.
"""

from bot.engine.chronicle import Chronicle
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.position import from_position, to_position
from bot.engine.stops import stops
from bot.engine.strategy import autoplay, look_ahead
from bot.model.settings import Feed
from bot.model.table import FlipMode, Recap, Table
from bot.play.budget import Job

HORIZON = 3000  # battles: the longest frame, and the furthest that Auto plans; few games get there
_MOST_SLICES = 400  # of the CPU budget that all games share; bounds how long a table is locked
_MOST_STOPS = 8  # in one run of frames
_BATTLES_A_STOP = 8  # a short game gets fewer stops: one for every so many battles


def toggle_mode(table: Table, seat: int, mode: FlipMode) -> None:
    """Put a seat in a flip mode, or back to flipping by hand if it is in that mode already."""
    own = table.seats[seat]
    own.mode = FlipMode.HAND if own.mode is mode else mode
    own.wars_seen = table.game.wars


def plays_itself(table: Table) -> bool:
    """Whether the game is still going, and nobody who is left in it flips by hand."""
    for number, seat in enumerate(table.seats):
        if seat.mode is FlipMode.HAND and number not in table.game.out:
            return False
    return not table.over


async def catch_up(table: Table, *, may_run: bool) -> None:
    """Make automatic moves until the game waits for a person.

    If the game needs no person at all, play one frame, but only if `may_run`.
    """
    _end_finished_modes(table)
    if may_run and plays_itself(table):
        await _run_frame(table)
    while not (table.over or plays_itself(table)):
        keep_last_battle(table)
        if not await _move(table):
            break
    if not plays_itself(table):
        table.frames, table.stops = 0, []
    table.between_battles = last_battle_on_show(table)


async def _move(table: Table, job: Job | None = None) -> bool:
    """Make one automatic move, and return whether any was due."""
    for seat in table.game.due:
        if table.seats[seat].mode is not FlipMode.HAND:
            if table.game.choosing and table.seats[seat].level is Level.SHARP:
                await (job or Job()).take_turn()  # the sharp bot's search uses a whole slice of CPU
            autoplay(table.game, seat, table.seats[seat].level)
            _end_finished_modes(table)
            return True
    return False


def _end_finished_modes(table: Table) -> None:
    """Put a seat on Until war back to flipping by hand, once a war starts or it can steal."""
    game = table.game
    for number, seat in enumerate(table.seats):
        if seat.mode is FlipMode.UNTIL_WAR and (
            game.wars > seat.wars_seen or (game.offered and number in game.due)
        ):
            seat.mode = FlipMode.HAND


async def _run_frame(table: Table) -> None:
    """Play up to the next stop, and note in the table's recap which battles were played."""
    game = table.game
    if not table.stops and all(seat.mode is not FlipMode.UNTIL_WAR for seat in table.seats):
        table.stops = await plan_frames(table)
    end = table.stops[0] if table.stops else game.battles + HORIZON
    first, job = game.battles + 1, Job()
    while game.battles < end and job.age <= _MOST_SLICES and plays_itself(table):
        last = game.last
        await _move(table, job)
        if game.last is not last:
            await job.after_battle(game.battles)
    table.frames += 1
    table.stops = [stop for stop in table.stops if stop > game.battles]
    table.recap = Recap(first, game.battles) if game.battles > first else None


async def plan_frames(table: Table) -> list[int]:
    """Return the battles at which the coming frames end, or [] if the game's end is too far off."""
    if table.game.rules.can_loop and table.game.battles >= HORIZON:
        return []  # the game is almost surely in an endless loop
    chronicle, job = Chronicle(table.game, table.level), Job()
    levels = [seat.level for seat in table.seats]
    searches = table.game.rules.hand_size and Level.SHARP in levels  # once in each battle
    if searches:
        await job.take_turn()
    for battle in chronicle.follow(look_ahead(table.game, levels)):
        if battle > chronicle.start + HORIZON or job.age > _MOST_SLICES:
            return []
        await (job.take_turn() if searches else job.after_battle(battle))
    most = min(_MOST_STOPS - table.frames, (chronicle.end - chronicle.start) // _BATTLES_A_STOP)
    return [*stops(chronicle, max(most, 1)), chronicle.end]


def keep_last_battle(table: Table) -> None:
    """Before a flip that starts a battle, copy the game if the last battle should stay on show."""
    game = table.game
    if game.rules.in_turn and game.last and not game.lays and _stays_shown(table, game.due[0]):
        table.between_battles = from_position(to_position(game))


def last_battle_on_show(table: Table) -> Game | None:
    """Return the game as it was between battles, while the new battle needs nobody's attention."""
    game, kept = table.game, table.between_battles
    if kept is None or table.over or game.war or game.offered or not game.lays:
        return None
    same = (kept.battles, kept.out) == (game.battles, game.out)
    return kept if same and all(_stays_shown(table, lay.seat) for lay in game.lays) else None


def _stays_shown(table: Table, seat: int) -> bool:
    """Whether the message should go on showing the last battle after a flip by this seat."""
    if table.game.rules.hand_size:  # such a table has room to show both battles
        return True
    # Where each battle has its own post, that post stays as it is until the next battle is over.
    return table.seats[seat].mode is not FlipMode.HAND or table.settings.feed is Feed.EVERY
