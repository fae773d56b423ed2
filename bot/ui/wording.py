"""Whole sentences with named placeholders, so that each can be translated as it stands."""


def say(sentence: str, /, **facts: object) -> str:
    return sentence.format_map({name: _shown(fact) for name, fact in facts.items()})


def say_count(one: str, many: str, count: int, /, **facts: object) -> str:
    """For a sentence whose grammar follows a number, which is its `{count}`."""
    return say(one if count == 1 else many, count=count, **facts)


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def percent(share: float) -> str:
    """Never 0% or 100%, which would claim a certainty."""
    return f"{min(max(round(share * 100), 1), 99)}%"


def _shown(fact: object) -> object:
    return f"{fact:,}" if isinstance(fact, int) else fact
