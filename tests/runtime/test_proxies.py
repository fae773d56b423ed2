"""HTTPS_PROXY and its relatives, with a proxy of the tests' own on loopback."""

import asyncio
import base64
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
from yarl import URL

from bot.runtime.config import SetupError
from bot.runtime.config_loading import load_config
from bot.runtime.proxies import proxy_for
from tests.cli.host import Bot, warbot
from tests.faults.duel import Duel
from tests.standin import Kind

API, GATEWAY = URL("https://api.example/v10"), URL("wss://gateway.example")
ONE, TWO = "http://one.example:3128", "http://two.example:3128"
LOGIN = "ana:open sesame"
MAKE_CERTIFICATE = """
    openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out certificate.pem
    -subj /CN=warbot -addext subjectAltName=IP:127.0.0.1
"""


@pytest.mark.parametrize(
    ("environment", "for_api", "for_gateway"),
    [
        ({"HTTPS_PROXY": ONE}, ONE, ONE),
        ({"HTTPS_PROXY": "one.example:3128"}, ONE, ONE),
        ({"HTTPS_PROXY": ONE, "https_proxy": TWO}, TWO, TWO),
        ({"HTTPS_PROXY": ONE, "ALL_PROXY": "socks5://two.example"}, ONE, ONE),
        ({"all_proxy": TWO}, TWO, TWO),
        ({"HTTP_PROXY": ONE}, None, None),
        ({"HTTPS_PROXY": ONE, "NO_PROXY": "localhost, gateway.example"}, ONE, None),
        ({"HTTPS_PROXY": ONE, "no_proxy": "api.example:443"}, None, ONE),
        ({"HTTPS_PROXY": ONE, "NO_PROXY": ".example"}, None, None),
        ({"ALL_PROXY": "socks5://two.example", "NO_PROXY": "*"}, None, None),
    ],
)
def test_each_host_gets_its_proxy(tmp_path, environment, for_api, for_gateway):
    proxies = load_config(environment, tmp_path).proxies
    chosen = [proxy_for(url, proxies) for url in (API, GATEWAY)]
    assert [each and str(each) for each in chosen] == [for_api, for_gateway]


def test_the_env_file_can_name_a_proxy(tmp_path):
    (tmp_path / ".env").write_text(f"http_proxy={ONE}")
    assert proxy_for(URL("ws://gateway.example"), load_config({}, tmp_path).proxies) == URL(ONE)


@pytest.mark.parametrize("value", ["socks5://ana:secret@one.example", "http://ana:secret", "://"])
def test_an_unusable_proxy_is_refused_without_being_repeated(value):
    with pytest.raises(SetupError, match="HTTPS_PROXY") as refusal:
        proxy_for(API, {"HTTPS_PROXY": value})
    assert "secret" not in str(refusal.value)


async def pipe(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.close()


@asynccontextmanager
async def listening(serve, **options):
    server = await asyncio.start_server(serve, "127.0.0.1", **options)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()


@pytest.fixture
async def network(discord, tmp_path):
    """The stand-in behind TLS, as Discord is, and a proxy that asks for a password."""
    subprocess.run(MAKE_CERTIFICATE.split(), check=True, cwd=tmp_path, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    tunnels, arrivals = set(), []

    def front_of(url):
        async def serve(reader, writer):
            arrivals.append((url, writer.get_extra_info("peername") in tunnels))
            back_reader, back_writer = await asyncio.open_connection("127.0.0.1", URL(url).port)
            await asyncio.gather(pipe(reader, back_writer), pipe(back_reader, writer))

        return listening(serve, ssl=tls)

    async def tunnel(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if base64.b64encode(LOGIN.encode()) not in head:
            writer.write(b"HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n")
            return writer.close()
        port = int(head.split()[1].removeprefix(b"127.0.0.1:"))
        back_reader, back_writer = await asyncio.open_connection("127.0.0.1", port)
        tunnels.add(back_writer.get_extra_info("sockname"))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return await asyncio.gather(pipe(reader, back_writer), pipe(back_reader, writer))

    async with (
        front_of(discord.api_url) as api,
        front_of(discord.gateway_url) as gateway,
        listening(tunnel) as proxy,
    ):
        yield SimpleNamespace(
            arrivals=arrivals,
            gateway_port=gateway,
            env={
                "SSL_CERT_FILE": str(tmp_path / "certificate.pem"),
                "HTTPS_PROXY": f"http://{LOGIN.replace(' ', '%20')}@127.0.0.1:{proxy}",
            },
            discord=SimpleNamespace(
                api_url=str(URL(discord.api_url).with_scheme("https").with_port(api)),
                gateway_url=str(URL(discord.gateway_url).with_scheme("wss").with_port(gateway)),
                **{
                    name: getattr(discord, name)
                    for name in ("token", "shards", "gateway", "unanswered")
                },
            ),
        )


async def test_a_game_is_played_wholly_through_the_proxy(discord, network):
    async with Bot(network.discord, env=network.env) as bot:
        bot.discord = discord
        duel = await Duel(bot, discord.server().channel()).start()
        assert [press.kind for press in await duel.play_round()] == [Kind.UPDATE] * 2
        assert await duel.step() == 1
    assert set(network.arrivals) == {(discord.api_url, True), (discord.gateway_url, True)}


async def test_no_proxy_can_exempt_the_gateway_alone(discord, network):
    env = {**network.env, "NO_PROXY": f"127.0.0.1:{network.gateway_port}"}
    assert (await warbot(network.discord, "check", env=env))[0] == 0
    assert set(network.arrivals) == {(discord.api_url, True), (discord.gateway_url, False)}


async def test_a_wrong_password_is_blamed_on_the_proxy_and_never_printed(network):
    env = {**network.env, "HTTPS_PROXY": network.env["HTTPS_PROXY"].replace("open", "shut")}
    status, output = await warbot(network.discord, "check", env=env)
    assert (status, "407" in output, "HTTPS_PROXY" in output) == (1, True, True)
    assert ("sesame" in output, network.arrivals) == (False, [])
