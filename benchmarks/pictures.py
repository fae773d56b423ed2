"""CPU time and size of the pictures: `python -m benchmarks.pictures`."""

import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from bot.engine.cards import HIDDEN, JACK, KING, QUEEN, deck, make_card
from bot.ui.pictures.chart import draw_chart
from bot.ui.pictures.scene import Chart, Mark, Scene, Spot
from bot.ui.pictures.table import draw_table


def scenes() -> dict[str, Scene]:
    king, queen, seven = make_card(KING, 1), make_card(QUEEN), make_card(7)
    spread = tuple(deck(jokers=False)[::6])
    busy = Spot(13, make_card(JACK, 2), spread, spread, Mark.WINNER, (seven, 12))
    return {
        "battle, 2 seats": Scene((Spot(27, king, mark=Mark.WINNER), Spot(25, seven)), pot=2),
        "fresh table": Scene((Spot(26), Spot(26))),
        "war, 3 down": Scene(
            (Spot(21, queen, (HIDDEN,) * 3, (queen,), to_come=4),) * 2, wars=1, pot=8
        ),
        "Război won, 2 seats": Scene((Spot(26, queen, spread, (seven,)),) * 2, wars=1, pot=22),
        "worst, 4 seats": Scene((busy,) * 4, wars=3, pot=52, champions=(0, 1, 2, 3)),
    }


def random_walk(seats: int, battles: int) -> Chart:
    """Cards changing hands at random, which is noisier than any real game."""
    rng = random.Random(1)
    held = [52 // seats] * seats
    history = [tuple(held)]
    for _ in range(battles):
        winner, loser = rng.sample(range(seats), 2)
        taken = min(held[loser], 1)
        held[winner] += taken
        held[loser] -= taken
        history.append(tuple(held))
    return Chart(tuple(history), tuple(range(1, battles, 17)), battles // 2, battles // 3, (0,))


def cpu_ms(draw: Callable[[], bytes], times: int) -> float:
    start = time.process_time()
    for _ in range(times):
        draw()
    return (time.process_time() - start) * 1000 / times


def report(name: str, draw: Callable[[], bytes], times: int) -> None:
    first = cpu_ms(draw, 1)
    warm = median(cpu_ms(draw, times) for _ in range(7))
    print(f"{name:<32}{first:>10.1f}{warm:>10.2f}{len(draw()):>10,}")


def main() -> None:
    print(f"{'Picture':<32}{'First ms':>10}{'Warm ms':>10}{'Bytes':>10}")
    for name, scene in scenes().items():
        report(name, partial(draw_table, scene), times=200)
    for seats, battles in ((2, 440), (4, 20_000)):
        chart = random_walk(seats, battles)
        report(f"chart, {seats} seats, {battles:,} battles", partial(draw_chart, chart), times=3)


if __name__ == "__main__":
    main()
