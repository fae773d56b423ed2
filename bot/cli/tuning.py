"""The event loop and the collector, as a busy bot wants them."""

import asyncio
import gc
from collections.abc import Coroutine
from typing import Any


def run_tuned(main: Coroutine[Any, Any, None]) -> None:
    # At the default of 700, the collector keeps sifting presses that are still in flight.
    gc.set_threshold(50_000)
    gc.freeze()  # and the imported code need never be sifted
    with asyncio.Runner(loop_factory=_fastest_loop) as runner:
        runner.run(main)


def _fastest_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:  # not built for Windows
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()
