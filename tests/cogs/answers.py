"""What members on the stand-in were told, as values."""

from types import SimpleNamespace

from tests.room import refusal
from tests.standin import Kind, until


async def aside(request):
    """The private answer. After the use of a menu, that follows the response."""
    await request
    if request.kind is Kind.UPDATE:
        await until(lambda: request.followups)
    answer = request.followups[0] if request.followups else request.message
    assert answer.ephemeral, answer
    return answer


async def why(request):
    told = SimpleNamespace(ephemeral=True, content=(await aside(request)).text, embeds=())
    return refusal(SimpleNamespace(response=told, followups=()))
