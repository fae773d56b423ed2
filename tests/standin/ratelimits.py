"""Discord's rate limits, with their headers. The sizes of the buckets are those reported."""

import time

from .protocol import ApiError

EVERYWHERE, A_CHANNEL, A_TOKEN = (50, 1), (5, 5), (5, 2)
NEW_THREADS = 50, 300  # a guess, that a large tournament would meet


def too_many(retry_after, *, everywhere=False):
    error = ApiError(status=429)
    error.body |= {"retry_after": retry_after, "global": everywhere}
    return error


class Bucket:
    def __init__(self, size, seconds):
        self.size, self.seconds, self.used, self.resets_at = size, seconds, 0, 0

    def take(self):
        """Whether there was room for one more call."""
        if time.monotonic() >= self.resets_at:
            self.used, self.resets_at = 0, time.monotonic() + self.seconds
        self.used += 1
        return self.used <= self.size

    @property
    def reset_after(self):
        return max(0.001, self.resets_at - time.monotonic())

    def headers(self, name):
        return {
            "X-RateLimit-Bucket": name,
            "X-RateLimit-Limit": str(self.size),
            "X-RateLimit-Remaining": str(max(0, self.size - self.used)),
            "X-RateLimit-Reset": str(time.time() + self.reset_after),
            "X-RateLimit-Reset-After": str(self.reset_after),
        }


class RateLimits:
    def __init__(self):
        self.refused = 0
        self._everywhere, self._buckets = Bucket(*EVERYWHERE), {}

    def meet(self, call):
        """Give the call its headers, and raise a 429 if it is one too many."""
        token = call.params.get("token")
        if not token and not self._everywhere.take():
            call.headers = {"X-RateLimit-Global": "true", "X-RateLimit-Scope": "global"}
            self._refuse(call, self._everywhere, everywhere=True)
        if call.route in ("channel", "original", "followup"):
            size = A_TOKEN if token else A_CHANNEL
            bucket = self._buckets.setdefault(token or call.channel, Bucket(*size))
            allowed, call.headers = bucket.take(), bucket.headers("token" if token else "channel")
            if not allowed:
                self._refuse(call, bucket)
        elif call.route == "thread":
            bucket = self._buckets.setdefault(("threads", call.channel), Bucket(*NEW_THREADS))
            allowed, call.headers = bucket.take(), bucket.headers("threads")
            if not allowed:
                self._refuse(call, bucket)

    def _refuse(self, call, bucket, *, everywhere=False):
        self.refused += 1
        call.headers["Retry-After"] = str(int(bucket.reset_after) + 1)
        raise too_many(bucket.reset_after, everywhere=everywhere)
