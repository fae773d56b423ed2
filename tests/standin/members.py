"""Members, and what they do.

Each action reaches the gateway at once and gives back an `Interaction`. Await that for the first
response, or don't, to act again before the bot has answered.
"""

from discord import Permissions

from .interactions import AUTOCOMPLETE, COMMAND, COMPONENT, Interaction
from .limits import BUTTON
from .protocol import snowflake
from .roles import Role

EVERYDAY = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    use_application_commands=True,
)
SUBCOMMAND, GROUP, MENU = 1, 2, 3


class Member:
    def __init__(self, name, *, bot=False, **permissions):
        self.id, self.name, self.is_bot = snowflake(), name, bot
        self.permissions = Permissions(EVERYDAY.value, **permissions)
        self.pings, self.locale = 0, "en-US"
        self.roles = set()

    def __repr__(self):
        return self.name

    @property
    def user(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.is_bot,
        }

    def payload(self, server):
        permissions = Permissions.all() if self.permissions.administrator else self.permissions
        return {
            "user": self.user,
            "roles": [str(role.id) for role in self.roles if role.server is server],
            "flags": 0,
            "joined_at": "2024-01-01T00:00:00+00:00",
            "permissions": str(permissions.value),
        }

    def slash(self, channel, command, /, **options):
        """Run a command, such as "houserules save". Options go unchecked, so bad ones can too."""
        return Interaction(self, channel, COMMAND, command_data(channel, command, options))

    def right_click(self, channel, command, member):
        registered = channel.discord.commands[command]
        data = {"id": registered["id"], "name": command, "type": 2, "target_id": str(member.id)}
        return Interaction(self, channel, COMMAND, data | {"resolved": resolved(channel, [member])})

    async def suggestions(self, channel, command, /, **typed):
        """The names that are offered while the last of these options is being typed."""
        data = options = command_data(channel, command, typed)
        while "options" in options:
            options = options["options"][-1]
        options["focused"] = True
        return [
            choice["name"]
            for choice in (await Interaction(self, channel, AUTOCOMPLETE, data)).choices
        ]

    def press(self, message, label):
        """Press a button on a message, or on an older `Version` as a lagging client would."""
        button = message.button(label)
        if button.get("disabled"):
            raise LookupError(f"{label!r} is disabled on {message.text!r}")
        return self.press_id(message, button["custom_id"])

    def press_id(self, message, custom_id):
        """Press any `custom_id`. The event shows its button on the message, as Discord's would."""
        payload = message.payload()
        if all(each.get("custom_id") != custom_id for each in message.controls):
            button = {"type": BUTTON, "style": 2, "label": "?", "custom_id": custom_id}
            payload["components"] = [*message.rows[:4], {"type": 1, "components": [button]}]
        return self._use(message, payload, {"component_type": BUTTON, "custom_id": custom_id})

    def choose(self, message, *labels):
        """Choose in the menu that offers these labels."""
        for menu in message.controls:
            offered = {option["label"]: option["value"] for option in menu.get("options", ())}
            if offered and offered.keys() >= set(labels):
                values = [offered[label] for label in labels]
                data = {"component_type": MENU, "custom_id": menu["custom_id"], "values": values}
                if message.message.stuck.get((self, menu["custom_id"])) == values:
                    raise LookupError(f"the menu is stuck on {labels}, so nothing is sent")
                message.message.stuck[self, menu["custom_id"]] = values
                return self._use(message, message.payload(), data)
        raise LookupError(f"no menu offers {labels} on {message.text!r}")

    def _use(self, shown, payload, data):
        source = shown.message
        return Interaction(self, source.channel, COMPONENT, data, source, payload)


def command_data(channel, command, values):
    name, *path = command.split()
    options = [option(key, value) for key, value in values.items()]
    for word, kind in zip(reversed(path), (SUBCOMMAND, GROUP), strict=False):
        options = [{"name": word, "type": kind, "options": options}]
    registered = channel.discord.commands.get(name, {"id": "1"})
    data = {"id": registered["id"], "name": name, "type": 1, "options": options}
    if users := [value for value in values.values() if isinstance(value, Member)]:
        data["resolved"] = resolved(channel, users)
    if roles := {
        str(each.id): each.payload() for each in values.values() if isinstance(each, Role)
    }:
        data["resolved"] = data.get("resolved", {}) | {"roles": roles}
    return data


def resolved(channel, users):
    members = [
        user for user in users if channel.kind == "server" and user.id in channel.server.members
    ]
    return {
        "users": {str(user.id): user.user for user in users},
        "members": {str(member.id): member.payload(channel.server) for member in members},
    }


def option(name, value):
    kind = {str: 3, int: 4, bool: 5, Member: 6, Role: 8}[type(value)]
    value = str(value.id) if isinstance(value, Member | Role) else value
    return {"name": name, "type": kind, "value": value}
