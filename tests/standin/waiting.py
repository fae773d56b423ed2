import asyncio
import time


async def until(condition, timeout=10):
    """Wait for `condition()` to be true, and return what it gave."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {timeout} s: {condition!r}")
        await asyncio.sleep(0.005)
    return result
