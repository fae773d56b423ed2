"""Released names. See `bot.delivery.outbox`."""

from bot.delivery.retired import Screen as Screen
from bot.delivery.retired import Screens as Screens
from bot.delivery.showings import Showing as Showing
