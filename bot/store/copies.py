"""Released names. See `bot.model.handle`."""

from bot.model.handle import Handle
from bot.model.handle import newest as newest

Copy = Handle
