"""A replay: the whole game as a chart, and one battle of it."""

from functools import partial

from bot.play.replays import Replay
from bot.ui import battles, endings
from bot.ui.controls import Action, Row, button
from bot.ui.options import LENGTHS
from bot.ui.page import GOLD, GREEN, RED, Page, Upload, panel
from bot.ui.pictures.chart import draw_chart
from bot.ui.pictures.scene import SEAT_MARKS, Chart
from bot.ui.staging import picture
from bot.ui.text import bold, counted, dotted, lines, paragraphs, plain, when


def replay_page(replay: Replay, *, pictures: bool) -> Page:
    past, game = replay.past, replay.moment
    battle, names = game.last or game.battle, [bold(player.name) for player in past.players]
    chart, table = (_chart(replay), picture(battle, game)) if pictures else (None, None)
    overview = lines(
        *(_career(replay, seat, name) for seat, name in enumerate(names)),
        dotted(
            counted(past.battles, "battle"), f"{len(replay.wars):,} with a war", when(past.ended_at)
        ),
    )
    moment = paragraphs(
        game.outcome and endings.verdict(game, game.outcome, names),
        battles.story(battle, game, names),
        battles.seat_lines(battle, game, names),
    )
    footer = dotted(plain(past.variant.title), LENGTHS[past.length])
    embeds = [
        panel(f"Replay · Game {past.id}", overview, GOLD, footer=footer, picture=chart),
        panel(battles.title(battle), moment, RED if battle.wars else GREEN, picture=table),
    ]
    return Page(None, embeds, _rows(replay), [upload for upload in (chart, table) if upload])


def _career(replay: Replay, seat: int, name: str) -> str:
    held = [counts[seat] for counts in replay.held]
    first = "🏆" if replay.past.places[seat] == 1 else None
    return dotted(f"{SEAT_MARKS[seat]} {name}", f"held {min(held)} to {max(held)} cards", first)


def _chart(replay: Replay) -> Upload:
    chart = Chart(replay.held, replay.wars, replay.moment.battles)
    alt = (
        f"A chart of each player's cards over {counted(replay.past.battles, 'battle')},"
        f" with a mark at each of the {len(replay.wars)} that had a war."
    )
    return Upload(
        f"chart-{replay.past.id}-{chart.cursor}.png", partial(draw_chart, chart), lambda: alt
    )


def _rows(replay: Replay) -> list[Row]:
    here, last = replay.moment.battles, replay.past.battles
    targets = {
        "First": min(1, last),
        "Previous": max(here - 1, min(1, last)),
        "Next": min(here + 1, last),
        "Last": last,
        "Previous war": max((war for war in replay.wars if war < here), default=here),
        "Next war": min((war for war in replay.wars if war > here), default=here),
    }
    # Two buttons can lead to one battle, and Discord wants each custom_id different.
    buttons = [
        button(label, Action.REPLAY_STEP, replay.past.id, target, number, enabled=target != here)
        for number, (label, target) in enumerate(targets.items())
    ]
    return [buttons[:4], buttons[4:]]
