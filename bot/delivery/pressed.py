"""The message whose button or menu a member has used.

discord.py would build a whole `Message` at every press, which is slow, and the bot needs only a few
of its fields. So `set_message_aside` takes the message out of the event first.

That leaves `interaction.message` always None. Call `pressed_message` instead.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import discord

_PRIVATE = discord.MessageFlags.ephemeral.flag


class PressedMessage(NamedTuple):
    id: int
    is_private: bool
    json: dict[str, Any]  # the message as Discord sent it

    @property
    def is_private_text(self) -> bool:
        """Whether it is private and has no embed, and so is not a lobby or a table.

        A lobby or table always has an embed. It too is private if the member runs the bot from
        their own apps, and lacks the Use External Apps permission.
        """
        return self.is_private and not self.json.get("embeds")

    def controls(self) -> Iterator[dict[str, Any]]:
        """Yield the JSON of each of its buttons and menus."""
        for row in self.json.get("components", ()):
            yield from row.get("components", ())

    def labels(self) -> Iterator[str]:
        """Yield the labels of its buttons, and the prompts of its menus."""
        for control in self.controls():
            if label := control.get("label") or control.get("placeholder"):
                yield label

    def files(self) -> list[dict[str, str]]:
        """Return each file's ID and name. To keep these files, an edit must list them again."""
        names = {file["id"]: file["filename"] for file in self.json.get("attachments", ())}
        # `attachments` leaves out an embed's picture, whose URL ends in /<file ID>/<file name>.
        for embed in self.json.get("embeds", ()):
            url = embed.get("image", {}).get("url", "")
            *path, filename = url.partition("?")[0].split("/")
            if path and path[-1].isdigit():
                names[path[-1]] = filename
        return [{"id": file_id, "filename": name} for file_id, name in names.items()]


def set_message_aside(event: dict[str, Any]) -> None:
    """Move the message into `event["data"]`, which discord.py does not parse.

    Call this before discord.py builds an `Interaction` from the event.
    """
    if message := event.pop("message", None):
        is_private = bool(message.get("flags", 0) & _PRIVATE)
        event["data"]["message"] = PressedMessage(int(message["id"]), is_private, message)


def pressed_message(interaction: discord.Interaction) -> PressedMessage | None:
    """Return the message that was pressed, or None if the interaction is a command."""
    data: Any = interaction.data
    pressed: PressedMessage | None = data.get("message")
    return pressed


def is_on_private_message(interaction: discord.Interaction) -> bool:
    """Whether the interaction is a press on a message that only its member can see."""
    pressed = pressed_message(interaction)
    return pressed is not None and pressed.is_private
