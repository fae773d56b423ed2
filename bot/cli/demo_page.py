"""Making SimCord's page take every action, as Discord does.

SimCord drops one that meets other work, or that comes before the page has fetched the latest
refresh, or whose button is redrawn in mid-click. Mending that takes its internals, which is why
its version is pinned.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

import simcord
from aiohttp import web
from cachetools import LRUCache

_VIEWS_KEPT = 64
_FINISH_CLICKS = """
{
  const buttonAt = (event) => event.target.closest?.("button.component-button");
  const name = (button) => button && `${button.dataset.controlKey} ${button.textContent}`;
  let held, top;
  addEventListener("pointerdown", (event) => {
    held = event.button ? null : buttonAt(event);
    top = held?.getBoundingClientRect().top;
  });
  addEventListener("pointerup", (event) => {
    // Redrawn or moved, as it is whenever a message changes height.
    const moved = held && Math.abs(held.getBoundingClientRect().top - top) > 1;
    if (held && held !== buttonAt(event) && (moved || !held.isConnected)) {
      const buttons = document.querySelectorAll("button.component-button");
      [...buttons].find((button) => name(button) === name(held))?.click();
    }
  });
}
"""


def finish_clicks(preview: simcord.Preview) -> None:
    """A browser sends no click if a button is replaced while held down. Call before it serves."""
    serve = preview._server._static

    async def serve_mended(request: web.Request) -> Any:
        response = await serve(request)
        if request.path == "/app.js":
            response.text += _FINISH_CLICKS
        return response

    preview._server._static = serve_mended  # type: ignore[method-assign]


class Queue:
    """Takes over the preview's actions. Whatever else uses the simulator must hold `turn`."""

    def __init__(self, preview: simcord.Preview) -> None:
        self.turn = asyncio.Lock()
        self._preview, self._act, self._view_of = preview, preview._action, preview._page_payload
        self._sent: LRUCache[tuple[str, int], Any] = LRUCache(_VIEWS_KEPT)
        preview._action = self._act_in_turn  # type: ignore[method-assign]
        preview._page_payload = self._note_view  # type: ignore[method-assign]

    def _note_view(self, page: Any) -> dict[str, Any]:
        self._sent[page.id, page.revision] = page.snapshot
        return self._view_of(page)

    async def _act_in_turn(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self.turn:
            page = self._preview._get_page(context_id)
            if self._means_the_same(page, body):
                body = {**body, "published_revision": page.revision}
            return await self._act(context_id, body)

    def _means_the_same(self, page: Any, action: object) -> bool:
        """A press names its control by place, where another control may be by now."""
        match action:
            case {"kind": "click" | "select", "control_key": key, "published_revision": int(seen)}:
                pressed = _custom_id(self._sent.get((page.id, seen)), key)
                return pressed == _custom_id(page.snapshot, key)
        return isinstance(action, Mapping)


def _custom_id(part: object, key: str) -> object:
    """Of the control with that key, wherever in this part of a page's view it is."""
    if isinstance(part, dict):
        if part.get("control_key") == key:
            return part.get("custom_id")
        part = list(part.values())
    inner = part if isinstance(part, list) else []
    return next(filter(None, (_custom_id(each, key) for each in inner)), None)
