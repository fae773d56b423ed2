"""Each refusal names its cause, and what to do next."""

from bot.engine.rules import MAX_SEATS
from bot.play.house import MAX_HOUSE_RULES, MAX_IDLE, MAX_NAME
from bot.play.limits import CHALLENGES_A_MINUTE, OPEN_LOBBIES, STILL_REQUESTS, STILL_SECONDS
from bot.play.refusals import Refusal, Why
from bot.ui.page import Page
from bot.ui.text import bold

_QUOTED = 100  # characters: an option can hold far more than a message can
_OWN_GAME = "`/challenge` starts a game of your own."

WORDING = {
    Why.NOT_IN_SERVER: "That is only for servers that have added me. Ask an admin to add me.",
    Why.UNSEEN: (
        "Discord shows my replies here to you alone, so friends cannot see that lobby. Ask a"
        " moderator for the Use External Apps permission, or play in a group DM."
    ),
    Why.NOT_A_MEMBER: "{name} is not a member of this server. Pick someone from the list.",
    Why.UNKNOWN_CONTROL: "I do not know that button or option. `/help` lists what I can do.",
    Why.NEEDS_PERMISSION: "You need the {name} permission for that. Ask someone who has it.",
    Why.TOO_FAST: (
        f"That is over {STILL_REQUESTS} presses in {STILL_SECONDS} seconds that moved no game."
        " Wait a few seconds, then try again."
    ),
    Why.STOPPING: "The bot is shutting down. Your games are saved: try again when it is back.",
    Why.NOT_SAVED: (
        "That was not saved, try again in a moment. The bot's database is busy or its disk is"
        " full; if it goes on, tell whoever hosts the bot."
    ),
    Why.UNEXPECTED: (
        "Something went wrong on my side, and it has been logged. Try again; `/table` shows"
        " where your game stands."
    ),
    Why.SELF_CHALLENGE: (
        "You cannot challenge yourself. Pick a friend, pick me, or name nobody for an open lobby."
    ),
    Why.OTHER_BOT: "{name} is a bot and cannot play. Challenge a person, or me.",
    Why.NAMED_TWICE: "You named {name} twice. Name each opponent once.",
    Why.CROSSED: (
        "{name} has already challenged you here, with other rules or length. Accept or decline"
        " that challenge first."
    ),
    Why.TOO_MANY_LOBBIES: (
        f"You have {OPEN_LOBBIES} challenges open in this server, which is the limit. Cancel one,"
        " or wait for one to expire."
    ),
    Why.TOO_MANY_CHALLENGES: (
        f"You have reached the limit of {CHALLENGES_A_MINUTE} challenges a minute. Wait a minute."
    ),
    Why.LOBBY_OVER: (
        "That challenge has already started, closed or expired. `/table` shows your game if you"
        " have one, and `/challenge` starts another."
    ),
    Why.LOBBY_FULL: f"That lobby's {MAX_SEATS} seats are taken. {_OWN_GAME}",
    Why.NOT_INVITED: f"That challenge is for someone else. {_OWN_GAME}",
    Why.NOT_IN_LOBBY: "You are not in that lobby. Press **Join** to take a seat.",
    Why.OWN_LOBBY: "You are the host, so you are already in. Wait for the others, or **Cancel**.",
    Why.NOT_HOST: f"Only the host, {{name}}, can do that. {_OWN_GAME}",
    Why.TERMS_CHANGED: "The host changed the rules or length. Read the lobby, and answer there.",
    Why.TOO_FEW: "A game needs at least two players. Wait for someone to accept or join.",
    Why.BOT_SEATED: "I already have a seat. Press **Start** when you are ready.",
    Why.NOT_YOUR_REMATCH: f"Only that game's players can ask for a rematch. {_OWN_GAME}",
    Why.NOBODY_TO_REMATCH: f"The other players have deleted their data. {_OWN_GAME}",
    Why.NO_GAME: "You have no game in this channel. `/challenge` someone, or me, to start one.",
    Why.THEY_HAVE_NO_GAME: "{name} has no game in this channel. Use this where they are playing.",
    Why.GAME_OVER: "That game is over. `/history` lists results, and `/challenge` starts another.",
    Why.BYSTANDER: f"That is someone else's table, so you can only watch. {_OWN_GAME}",
    Why.OUT: "You are out of that game. `/challenge` starts another.",
    Why.NOT_YOUR_CHOICE: "That choice is for {name} to make. Wait for your turn.",
    Why.UNREADABLE: (
        "That game's saved record is damaged, so it cannot go on. Your seat is free:"
        " `/challenge` starts another."
    ),
    Why.UNKNOWN_RULES: (
        "There are no rules called {name}. Pick `classic`, `battle`, `razboi`, `steal` or one of"
        " this server's house rules from the list."
    ),
    Why.UNKNOWN_HOUSE_RULES: "This server has no house rules called {name}. Pick from the list.",
    Why.BAD_NAME: f"A name needs 1 to {MAX_NAME} visible characters. Choose another.",
    Why.PRESET_NAME: "{name} is a preset. Choose another name for your rules.",
    Why.TOO_MANY_HOUSE_RULES: (
        f"This server has {MAX_HOUSE_RULES} house rules, which is the limit."
        " `/houserules delete` makes room."
    ),
    Why.UNWORKABLE: (
        "Stealing needs a won pile to steal, and turns to decide in. Set `pickup` to the won pile"
        " and `turns` to in turn, or set `base` to Steal War."
    ),
    Why.BAD_IDLE: f"`idle` takes 1 to {MAX_IDLE} minutes. Choose a number in that range.",
    Why.SEASON_OVER: "That season has already ended. `/leaderboard` shows any season.",
    Why.UNKNOWN_SEASON: "This server is in season {name}. Pick that one, or an earlier one.",
    Why.UNKNOWN_GAME: "This server has no finished game {name}. `/history` lists yours.",
    Why.NOT_YOUR_GAME: "Only that game's players can share it. `/history` lists yours.",
    Why.SHARED_ALREADY: "That moment has been shared already. Step to another to share that.",
    Why.NO_HISTORY: "You have not finished a game here yet. `/challenge` starts one.",
}


def refusal_page(refusal: Refusal) -> Page:
    facts = {key: bold(str(value)[:_QUOTED]) for key, value in refusal.facts.items()}
    return Page(WORDING[refusal.why].format(**facts))
