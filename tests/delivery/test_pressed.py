"""Reading a pressed message from its JSON."""

from bot.delivery.pressed import set_message_aside


def read(**fields):
    event = {"data": {}, "message": {"id": "1", "type": 0, "content": "", **fields}}
    set_message_aside(event)
    return event["data"]["message"]


def test_a_message_may_lack_any_list_that_discord_py_treats_as_optional():
    pressed = read(flags=64)
    assert pressed.is_private_text
    assert (pressed.files(), list(pressed.labels())) == ([], [])


def test_a_control_with_no_label_and_an_embed_with_no_upload_are_passed_over():
    controls = [{"type": 2, "emoji": {"name": "🏳️"}}, {"type": 2, "label": None}]
    pressed = read(
        components=[
            {"type": 1, "components": [*controls, {"type": 2, "label": "Flip"}]},
            {"type": 10, "content": "Text, which is not a row"},
        ],
        embeds=[{}, {"image": {"url": "attachment://table.png"}}],
        attachments=[],
    )
    assert not pressed.is_private
    assert (pressed.files(), list(pressed.labels())) == ([], ["Flip"])
