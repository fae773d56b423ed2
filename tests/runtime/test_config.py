from pathlib import Path

import pytest

from bot.model.shards import ALL_SHARDS
from bot.runtime.config import SetupError
from bot.runtime.config_loading import KEYS, load_config

TOKEN = "MTIzNDU2Nzg5.AbCdEf.not-a-real_one"
LINE = f"DISCORD_TOKEN={TOKEN}"
POSTGRESQL = "WARBOT_DATABASE=postgresql://127.0.0.1/war"
EXAMPLE = Path(__file__).parents[2] / ".env.example"


def config_from(folder, content, **environment):
    (folder / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(environment, folder)


@pytest.mark.parametrize("value", ["“{}”", "<{}>", "Bot {}", '"bot {}"'])
def test_a_token_works_however_it_was_pasted(tmp_path, value):
    config = config_from(tmp_path, f"DISCORD_TOKEN={value.format(TOKEN)}")
    assert (config.token, config.warnings) == (TOKEN, ())


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    assert config_from(tmp_path, LINE, DISCORD_TOKEN="other").token == "other"
    assert config_from(tmp_path, LINE, DISCORD_TOKEN="").token == TOKEN


def test_slips_are_pointed_out_without_repeating_a_value(tmp_path):
    content = f"WARBOT_DATABSE=a\nWARBOT_COLOUR=b\nBOT_TOKEN={TOKEN}\nOTHER=c\n"
    warnings = "\n".join(config_from(tmp_path, content, WARBOT_DB="d").warnings)
    assert "WARBOT_DATABSE is not a setting. Did you mean WARBOT_DATABASE?" in warnings
    assert "BOT_TOKEN is not a setting. Did you mean DISCORD_TOKEN?" in warnings
    assert "WARBOT_COLOUR is not" in warnings
    assert "WARBOT_DB is not" in warnings
    assert "OTHER" not in warnings
    assert TOKEN not in warnings


def test_an_env_file_saved_as_text_is_pointed_out(tmp_path):
    (tmp_path / ".env.txt").write_text(LINE)
    (warning,) = load_config({}, tmp_path).warnings
    assert warning.endswith("Rename it to .env.")


@pytest.mark.parametrize(
    ("token", "fault"),
    [
        ("", "is not set"),
        ("your-token-here", "placeholder"),
        ("<the token>", "placeholder"),
        ("aB3dE6gH9jK2mN5pQ8sT1vW4yZ7-_abc", "client secret"),
        ("1234567890123456789", "application's ID"),
        ("0f" * 32, "public key"),
        (f"{TOKEN[:9]} {TOKEN[9:]}", "holds a space"),
    ],
)
def test_what_cannot_be_a_token_is_named(tmp_path, token, fault):
    with pytest.raises(SetupError, match=fault):
        load_config({"DISCORD_TOKEN": token}, tmp_path).check_token()


@pytest.mark.parametrize("way", ["warbot setup", ".env", "variable"])
def test_a_missing_token_names_each_way_to_give_one(tmp_path, way):
    with pytest.raises(SetupError, match=way):
        load_config({}, tmp_path).check_token()


@pytest.mark.parametrize(
    ("path", "fault"),
    [("~typo/war.db", "not a usable"), ("x" * 300, "not a usable"), (".", "a folder")],
)
def test_a_database_path_that_cannot_work_is_named(tmp_path, path, fault):
    with pytest.raises(SetupError, match=fault):
        load_config({"WARBOT_DATABASE": path}, tmp_path)


def test_an_address_needs_its_scheme(tmp_path):
    with pytest.raises(SetupError, match="DISCORD_GATEWAY_URL must begin with ws://"):
        load_config({"DISCORD_GATEWAY_URL": "127.0.0.1:80"}, tmp_path)


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1:99999", "http://[::1", "http://:80", "http://a..b"]
)
def test_an_address_needs_a_host_and_a_port_that_can_be(tmp_path, url):
    with pytest.raises(SetupError, match="DISCORD_API_URL must"):
        load_config({"DISCORD_API_URL": url}, tmp_path)


def test_the_links_for_members_are_read(tmp_path):
    links = ["https://example.com/p?a=1#b", "http://război.example:8080", "https://a.example/x_(y)"]
    lines = "WARBOT_PRIVACY_URL={}\nWARBOT_TERMS_URL=<{}>\nWARBOT_SUPPORT_URL='{}'".format(*links)
    config = config_from(tmp_path, lines)
    assert list(config.links) == links
    assert config.warnings == ()


@pytest.mark.parametrize("key", ["WARBOT_PRIVACY_URL", "WARBOT_TERMS_URL", "WARBOT_SUPPORT_URL"])
@pytest.mark.parametrize(
    ("link", "fault"),
    [
        ("example.com/privacy", "full web address"),
        ("mailto:me@example.com", "full web address"),
        ("https://privacy", "full web address"),
        ("https://example.com/my policy", "full web address"),
        ("https://example.com/a\u202eb", "full web address"),
        ("https://me:secret@example.com", "password"),
        ("https://example.com/" + "x" * 493, "512 characters"),
    ],
)
def test_a_link_that_cannot_be_shown_is_named(tmp_path, key, link, fault):
    with pytest.raises(SetupError, match=f"{key} .*{fault}"):
        load_config({key: link}, tmp_path)


def test_the_example_explains_every_setting_and_changes_none(tmp_path):
    assert config_from(tmp_path, EXAMPLE.read_bytes()) == config_from(tmp_path, "")
    assert all(f"{key}=" in EXAMPLE.read_text() for key in KEYS)


@pytest.mark.parametrize(("text", "shards"), [("", ALL_SHARDS), ("0-7/8", (0, 7, 8))])
def test_an_sqlite_file_takes_all_the_shards(tmp_path, text, shards):
    assert config_from(tmp_path, LINE, WARBOT_SHARDS=text).shards == shards


@pytest.mark.parametrize(("text", "shards"), [("0-3/8", (0, 3, 8)), (" 5 / 8", (5, 5, 8))])
def test_only_postgresql_takes_some_of_the_shards(tmp_path, text, shards):
    assert config_from(tmp_path, POSTGRESQL, WARBOT_SHARDS=text).shards == shards
    with pytest.raises(SetupError, match="WARBOT_SHARDS"):
        config_from(tmp_path, LINE, WARBOT_SHARDS=text)


@pytest.mark.parametrize("text", ["127.0.0.1:9100", "localhost:80", "[::1]:9100"])
def test_the_status_address_is_read(tmp_path, text):
    assert str(config_from(tmp_path, LINE, WARBOT_STATUS=text).status) == text


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        *(("SHARDS", text, "5/8, or 0-3/8") for text in ("8", "0-3", "-1/8", "0,1/8", "٥/8")),
        ("SHARDS", "1-8/8", "the last of 8 is 7"),
        ("SHARDS", "3-0/8", "backwards"),
        ("SHARDS", "0/0", "total from 1"),
        ("SHARDS", "0-99999998/99999999", "total from 1"),
        *(
            ("STATUS", text, "such as 127.0.0.1:9100")
            for text in ("9100", ":9100", "on", "localhost:0", "localhost:65536", "http://a:1")
        ),
    ],
)
def test_bad_shards_or_a_bad_address_are_refused_by_name(tmp_path, key, text, cause):
    with pytest.raises(SetupError, match=f"WARBOT_{key} .*{cause}"):
        config_from(tmp_path, f"WARBOT_{key}={text}")


def test_by_default_a_file_is_backed_up_beside_itself_and_postgresql_is_not(tmp_path):
    assert config_from(tmp_path, "WARBOT_DATABASE=a/b.db").backups.path == tmp_path / "a/backups"
    assert config_from(tmp_path, POSTGRESQL).backups is None


@pytest.mark.parametrize("word", ["off", "False", "NO", "0", "none", "disabled"])
def test_off_is_off_and_not_a_folder(tmp_path, word):
    config = config_from(tmp_path, f"WARBOT_BACKUPS={word}\nWARBOT_STATUS={word}")
    assert (config.backups, config.status) == (None, None)


@pytest.mark.parametrize("word", ["on", "True", "yes", "1"])
def test_on_is_the_default_folder(tmp_path, word):
    assert config_from(tmp_path, f"WARBOT_BACKUPS={word}") == config_from(tmp_path, "")


def test_backups_do_not_go_to_a_folder_that_is_named_like_a_url(tmp_path):
    with pytest.raises(SetupError, match="not a URL"):
        config_from(tmp_path, "WARBOT_BACKUPS=s3://bucket/war")


@pytest.mark.parametrize("home", ["${HOME}", "$HOME", "%HOME%", "${data}"])
def test_variables_in_paths_are_expanded(tmp_path, home):
    lines = f"data=$HOME\nWARBOT_DATABASE={home}/c$/50%.db\nWARBOT_BACKUPS={home}/copies"
    config = config_from(tmp_path, lines, HOME=str(tmp_path / "ana"))
    assert config.database == tmp_path / "ana/c$/50%.db"
    assert config.backups.path == tmp_path / "ana/copies"


@pytest.mark.parametrize("value", ["postgresql://ana:a$HOME@127.0.0.1/war", "${DATABASE_URL}"])
def test_a_token_and_a_password_are_never_expanded(tmp_path, value):
    url = "postgresql://ana:a$HOME@127.0.0.1/war"
    lines = f"DISCORD_TOKEN=a$HOME\nWARBOT_DATABASE={value}"
    config = config_from(tmp_path, lines, HOME="/ana", DATABASE_URL=url)
    assert (config.token, config.database.secret) == ("a$HOME", url)


def test_a_url_from_another_line_keeps_its_password(tmp_path):
    url = "postgresql://ana:a$HOME@127.0.0.1/war"
    config = config_from(tmp_path, f"URL={url}\nWARBOT_DATABASE=$URL", HOME="/ana")
    assert config.database.secret == url


@pytest.mark.parametrize("key", ["WARBOT_DATABASE", "WARBOT_BACKUPS"])
@pytest.mark.parametrize(
    ("path", "fault"),
    [("$UNSET/a", "UNSET"), ("${EMPTY}/a", "EMPTY"), ("${A:-b}", "NAME"), ("$(pwd)/a", "NAME")],
)
def test_a_variable_that_cannot_be_expanded_is_refused(tmp_path, key, path, fault):
    with pytest.raises(SetupError, match=f"{key} .*{fault}"):
        load_config({key: path, "EMPTY": ""}, tmp_path)


@pytest.mark.parametrize("environment", [{}, {"HOME": "/ana"}])
def test_a_database_at_the_unexpanded_path_is_not_abandoned(tmp_path, environment):
    (tmp_path / "${HOME}").mkdir()
    (tmp_path / "${HOME}/war.db").touch()
    with pytest.raises(SetupError) as refused:
        config_from(tmp_path, "WARBOT_DATABASE=${HOME}/war.db", **environment)
    assert str(tmp_path / "${HOME}/war.db") in str(refused.value)


def test_a_folder_named_env_is_mentioned_only_if_there_is_no_token(tmp_path):
    (tmp_path / ".env").mkdir()
    assert load_config({"DISCORD_TOKEN": TOKEN}, tmp_path).warnings == ()
    assert len(load_config({}, tmp_path).warnings) == 1


def test_unknown_keys_get_ten_warnings_at_most(tmp_path):
    lines = "".join(f"WARBOT_{number}=1\n" for number in range(50))
    assert len(config_from(tmp_path, lines).warnings) == 10
