import asyncio
import inspect
import time


async def until(condition, timeout=20):
    """Wait for `condition()`, plain or async, to be true, and return what it gave."""
    deadline = time.monotonic() + timeout
    while True:
        result = condition()
        if result := await result if inspect.iscoroutine(result) else result:
            return result
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {timeout} s: {condition!r}")
        await asyncio.sleep(0.005)
