"""What a press costs the bot's process, measured on the stand-in for Discord.

cost    CPU a press with 200 tables busy at once, beside the floor and the peer
crowd   1,000 live tables at 200 presses a second, then the first seconds after a restart
throng  10,000 live tables at the same rate, then a restart
memory  memory after some finished games, and after ten times as many
"""

import argparse
import asyncio
import contextlib
import gc
import signal
import time
from itertools import repeat
from math import nan, sqrt
from pathlib import Path
from statistics import fmean, median, stdev

from benchmarks.crowd import (
    Floor,
    Peer,
    TextWar,
    War,
    each,
    flat_out,
    gather_crowd,
    paced,
)
from tests.standin import until

BOTS = {"floor": Floor, "peer": Peer, "text": TextWar, "pictures": War}
PRESSES_A_TABLE = 18  # Two games of tic-tac-toe; a game of War is almost never so short.
PRESSES_A_TURN = 3
RATE = 200
FIRST_SECONDS = 6
TIME_LIMIT = 90 * 60


async def cost(options):
    tables = options.tables or 200
    bots = {name: BOTS[name] for name in options.bots}
    if options.beside:
        bots |= {f"{name}*": run_from(options.beside, BOTS[name]) for name in ("text", "pictures")}
    rounds = [await fresh_round(bots, tables) for _ in range(options.rounds)]
    print(f"\n{tables} tables busy at once, medians of {options.rounds} rounds")
    report_cost({name: [figures[name] for figures in rounds] for name in bots})


async def fresh_round(bots, tables):
    """Start each bot anew, since two processes of the same code often differ by 6%."""
    async with contextlib.AsyncExitStack() as stack:
        crowds = {
            name: await stack.enter_async_context(gather_crowd(kind, tables))
            for name, kind in bots.items()
        }
        await asyncio.gather(*(warm_up(crowd, tables) for crowd in crowds.values()))
        gc.freeze()  # or this process's own collections would grow to several seconds
        return await busy_round(crowds, tables)


async def warm_up(crowd, count):
    tables = await crowd.open(count, PRESSES_A_TABLE)
    await flat_out(tables, PRESSES_A_TABLE)
    if issubclass(crowd.kind, War):
        await each(tables, War.surrender)  # or they could go idle, and play themselves


def run_from(checkout, kind):
    """Return a kind of table whose bot is the code in another folder, such as an older release."""

    class Other(kind):
        command = ("env", f"PYTHONPATH={checkout.resolve()}", *kind.command)

    return Other


async def busy_round(crowds, count):
    """Return each bot's figures. They take short turns, so the machine's drift hits all alike."""
    opened = await asyncio.gather(
        *(crowd.open(count, PRESSES_A_TABLE) for crowd in crowds.values())
    )
    await asyncio.gather(*(crowd.discord.quiet() for crowd in crowds.values()))
    turn = asyncio.Lock()  # first come, first served, so the turns go round
    figures = await asyncio.gather(*map(in_turns, crowds.values(), opened, repeat(turn)))
    return dict(zip(crowds, figures, strict=True))


async def in_turns(crowd, tables, turn):
    """Measure a bot over all its turns, so that work which it puts off is counted too."""
    seconds = []

    async def load():
        presses = []
        for _ in range(PRESSES_A_TABLE // PRESSES_A_TURN):
            async with turn:
                began = time.monotonic()
                presses += await flat_out(tables, PRESSES_A_TURN)
                seconds.append(time.monotonic() - began)
        return presses

    figures = await crowd.measure(load(), wait_for_quiet=False)
    return figures._replace(rate=len(tables) * PRESSES_A_TABLE / sum(seconds))


def report_cost(rounds):
    print(row("", "CPU ms", "range", "over peer", "calls", "uploads", "presses/s", "missed"))
    for name, figures in rounds.items():
        cpu = [one.cpu_ms for one in figures]
        ratios = [ms / peer.cpu_ms for ms, peer in zip(cpu, rounds.get("peer", ()), strict=False)]
        cells = (
            f"{median(cpu):.2f}",
            f"{min(cpu):.2f}-{max(cpu):.2f}",
            f"{median(ratios):.2f}" if ratios else "-",
            f"{median(one.calls for one in figures):.2f}",
            f"{median(one.uploads for one in figures):.2f}",
            f"{median(one.rate for one in figures):.0f}",
            sum(one.missed for one in figures),
        )
        print(row(name, *cells))
    for name in rounds:
        if other := rounds.get(f"{name}*"):
            ratios = [one.cpu_ms / two.cpu_ms for one, two in zip(rounds[name], other, strict=True)]
            error = stdev(ratios) / sqrt(len(ratios)) if len(ratios) > 1 else nan
            print(f"{name} over {name}*: a mean of {fmean(ratios):.3f}, standard error {error:.3f}")


def row(name, *cells):
    return f"{name:<9}" + "".join(f"{cell:>11}" for cell in cells)


async def crowd(options):
    count = options.tables or 1000
    async with gather_crowd(War, count) as crowd:
        tables = await steady_load(crowd, count, options.seconds)
        await crowd.bot.restart(signal.SIGTERM, wait=False)
        await until(lambda: crowd.discord.gateway.connected)
        got = await crowd.measure(paced(tables, RATE, FIRST_SECONDS), wait_for_quiet=False)
        print(f"The first {FIRST_SECONDS} s after a restart, from the moment that it connects")
        report_load(got)


async def throng(options):
    count = options.tables or 10_000
    async with gather_crowd(War, count) as crowd:
        tables = await steady_load(crowd, count, options.seconds)
        await crowd.bot.kill()
        await crowd.bot.start(wait=False)
        answer, _ = await asyncio.gather(first_answer(tables), crowd.bot.ready())
        print(f"After a kill: ready in {crowd.bot.startup_time:.2f} s,", end=" ")
        print(f"first press answered in {answer:.2f} s")


async def steady_load(crowd, count, seconds):
    tables = await crowd.open(count)
    got = await crowd.measure(paced(tables, RATE, seconds))
    print(f"\n{count:,} live tables, {got.rate:.0f} presses a second for {seconds} s")
    report_load(got)
    return tables


def report_load(got):
    print(f"p50 {got.p50_ms:.1f} ms, p99 {got.p99_ms:.1f} ms, {got.rss_mb:.0f} MB")
    print(f"A press: {got.cpu_ms:.2f} ms of CPU, {got.calls:.2f} calls; {got.missed} missed")


async def first_answer(tables):
    """Seconds until a press is answered. Those made before the bot connects are lost."""
    began, presses = time.monotonic(), []
    for number in range(600):
        presses.append(tables[-1 - number % len(tables)].press())
        await asyncio.sleep(0.05)
        if times := [press.began + press.latency for press in presses if press.answered]:
            return min(times) - began
    raise TimeoutError("no press was answered after the restart")


async def memory(options):
    async def play(table):
        await table.open()
        await table.finish()

    print()
    async with gather_crowd(War, options.tables or 200) as crowd:
        for batch in range(1, 11):
            await each((War(next(crowd.channels)) for _ in range(options.games)), play)
            await crowd.discord.quiet()
            if batch in (1, 5, 10):
                games = batch * options.games
                print(f"After {games:,} finished games: {crowd.bot.rss / 1e6:.1f} MB")


PARTS = {part.__name__: part for part in (cost, crowd, throng, memory)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="which to run (default: all)")
    parser.add_argument("--bots", nargs="+", choices=BOTS, default=BOTS, help="for cost")
    parser.add_argument("--beside", type=Path, help="for cost: another checkout, marked with *")
    parser.add_argument("--rounds", type=int, default=20, help="for cost")
    parser.add_argument("--seconds", type=int, default=20, help="for crowd and throng")
    parser.add_argument("--games", type=int, default=1200, help="for memory: the smaller count")
    parser.add_argument("--tables", type=int, help="in place of each part's own count")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in options.parts or PARTS:
        asyncio.run(asyncio.wait_for(PARTS[name](options), TIME_LIMIT))


if __name__ == "__main__":
    main()
