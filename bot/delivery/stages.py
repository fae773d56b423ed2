"""Splitting the work of a press into stages, which saves CPU when many presses come together."""

import asyncio
from functools import partial

next_stage = partial(asyncio.sleep, 0)
"""Await this to let every other press finish the current stage before any starts the next.

The code of one stage fits in the processor's cache, and that of a whole press does not.
"""
