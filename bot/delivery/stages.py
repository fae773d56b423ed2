"""Splitting the work of a button press into stages, which saves CPU when many come together."""

import asyncio
from functools import partial

next_stage = partial(asyncio.sleep, 0)
"""Await this to yield to the event loop, so that other presses run the same stage first.

The code of one stage fits in the processor's cache, and that of a whole press does not.
"""
