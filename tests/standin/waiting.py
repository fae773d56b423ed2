import asyncio
import inspect
import time


async def until(condition, timeout=120, *, pause=None):
    """Wait for `condition()`, plain or async, to be true, and return what it gave.

    It checks ever less often, unless a `pause` is given. It also pauses before the first check.
    Under a `TimeMachine` that lets the bot finish its work, so no check sees a job half done.
    """
    began = time.monotonic()
    while True:
        await asyncio.sleep(pause or max(0.005, (time.monotonic() - began) / 50))
        result = condition()
        if result := await result if inspect.iscoroutine(result) else result:
            return result
        if time.monotonic() > began + timeout:
            raise TimeoutError(f"still false after {timeout} s: {condition!r}")
