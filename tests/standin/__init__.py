"""A stand-in for Discord's REST API and gateway, on a loopback socket.

async with Discord() as discord, BotProcess(discord):
    server = discord.server()
    channel, ana, ben = server.channel(), server.member("Ana"), server.member("Ben")
    lobby = (await ana.slash(channel, "challenge", opponent=ben)).message
    table = (await ben.press(lobby, "Accept")).message
    assert table.title == "Battle 1"
    assert discord.breaches == []
"""

from .embedded import EmbeddedBot
from .interactions import Interaction, Kind
from .members import Member
from .messages import Message
from .places import Channel, Server
from .process import BotProcess
from .service import Discord
from .time_machine import TimeMachine
from .waiting import until

__all__ = [
    "BotProcess",
    "Channel",
    "Discord",
    "EmbeddedBot",
    "Interaction",
    "Kind",
    "Member",
    "Message",
    "Server",
    "TimeMachine",
    "until",
]
