import asyncio
from contextlib import ExitStack

import httpx
import pytest
from playing import events
from serving import Server, updates
from starlette.routing import Mount

from rollwright import Campaign
from rollwright.campaign import commands as c
from rollwright.web import limits
from rollwright.web.app import application
from rollwright.web.lan import Lan, listen
from rollwright.web.rooms import Rooms
from rollwright.web.site import Site


@pytest.fixture
def game(server):
    with server.campaign("skill-basics") as game:
        for command in (c.AddCharacter("Ada"), c.AddCharacter("Bo"), c.SeatPlayer("Pat", ["Ada"])):
            game.do(command)
        yield game


def every_route():
    for route in application(Site("", Rooms(), Lan(0), None)).routes:
        for inner in route.routes if isinstance(route, Mount) else [route]:
            yield min(inner.methods), route.path * isinstance(route, Mount) + inner.path_format


def test_every_route_needs_a_token_and_a_players_opens_none_of_the_gms(server, game):
    blanks = dict.fromkeys(("seat", "token", "command", "panel", "page", "anything"), "x")
    blanks |= {"room": "friday", "table": "friday", "file": "base.css"}
    routes = list(every_route())
    assert len(routes) > 30
    with httpx.Client(base_url=server.origin, trust_env=False) as stranger:
        for method, path in routes:
            for token in ["", "wrong"] + [game.token("Pat")] * path.startswith("/gm"):
                answer = stranger.request(
                    method,
                    path.format(**blanks),
                    json={},
                    headers={"cookie": f"rollwright={token}"},
                )
                assert (answer.status_code, "Ada" in answer.text) == (403, False), path


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "evil.example"},
        {"host": "127.0.0.1.evil.example"},
        {"origin": "http://evil.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"content-type": "text/plain"},
    ],
)
def test_other_sites_cannot_drive_the_table(server, game, headers):
    with server.client(game) as gm:
        assert gm.post("do/Say", json={"text": "x"}, headers=headers).status_code == 403
        answer = gm.post("do/Say", json={"text": "x"}, headers={"origin": server.origin})
    assert (answer.status_code, events(game)) == (200, 4)
    assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_a_player_is_refused_what_is_the_gms(server, game):
    with server.client(game, "Pat") as pat:
        answers = [
            pat.post("do/Count", json={"character": "Bo", "counter": "coin"}),
            pat.post("do/Adopt", json={"data": {}}),
            pat.post("renew", json={"seat": "Pat"}),
            pat.post("preview/roll", json={"everyone": True}),
            *map(
                pat.get,
                (
                    "download/backup.json",
                    "panel/invite?seat=Pat",
                    "panel/sheet?character=Bo",
                    "print/sheet?character=Bo",
                ),
            ),
        ]
    assert [answer.status_code for answer in answers] == [403] * 8


@pytest.mark.parametrize("path", ["do/Revoke", "renew"])
def test_revoking_or_renewing_cuts_an_open_stream(server, game, path):
    with server.client(game) as gm, server.client(game, "Pat") as pat, updates(pat) as events:
        next(events)
        gm.post(path, json={"name": "Pat", "seat": "Pat"}).raise_for_status()
        assert [data for _, data in events] == [{}]
        assert pat.get("").status_code == 403


def test_size_streams_and_rate_have_limits(server, game):
    with server.client(game, "Pat") as pat, ExitStack() as stack:
        assert pat.post("do/Say", json={"text": "x" * limits.PLAYER_BYTES}).status_code == 413
        streams = [stack.enter_context(updates(pat)) for _ in range(limits.STREAMS_PER_SEAT)]
        assert all(map(next, streams))
        assert pat.get("stream").status_code == 429
        assert any(pat.get("static/none").status_code == 429 for _ in range(20 * limits.BURST))
    with server.client(game) as gm:
        assert gm.get("").status_code == 200


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{",
        b'{"intent": 5}',
        b'{"intent": {"check": "check", "given": {"dc": [1]}}}',
        b'{"dice": "x"}',
        b"\xff",
    ],
)
def test_a_bad_request_gets_a_clear_error(server, game, body):
    with server.client(game) as gm:
        answer = gm.post("do/Check", content=body, headers={"content-type": "application/json"})
    assert (answer.status_code, bool(answer.json()["error"])) == (400, True)


def test_a_slow_job_reports_progress_and_stalls_nothing(server, game):
    job = {
        "task": "odds",
        "text": 'extends = "skill-basics"',
        "check": "challenge",
        "given": {"dc": "1..100", "rank": "0..50", "score": "0..15"},
    }
    with (
        server.client() as host,
        server.client(game, "Pat") as pat,
        host.stream("POST", "workbench/examine", json=job) as slow,
    ):
        lines = slow.iter_lines()
        assert "progress" in next(lines)
        assert pat.post("do/RollDice", json={"expression": "1d6"}).status_code == 200
        intent = {"check": "check", "character": "Ada", "given": {"dc": 11}}
        assert "50%" in pat.post("preview/roll", json={"intent": intent}).text
        assert "progress" in next(lines)


def test_with_a_campaign_the_gms_link_opens_on_the_party(tmp_path, data_folder):
    with Campaign.create(tmp_path / "elsewhere.db", "hestia") as game:
        game.do(c.AddCharacter("Ada"))
    with Server(data_folder, before=["-c", str(game.path)]) as server:
        assert "Ada" in httpx.get(server.link, trust_env=False).text


def test_behind_a_proxy_it_answers_to_the_public_name(data_folder):
    with Server(data_folder, after=["--public-url", "https://table.example"]) as server:
        answer = httpx.get(
            server.link,
            headers={"host": "table.example", "origin": "https://table.example"},
            trust_env=False,
        )
    assert (answer.status_code, "Secure" in answer.headers["set-cookie"]) == (200, True)


def test_another_address_answers_only_while_phones_are_let_in():
    try:
        with listen("127.0.0.2", 0) as probe:
            port = probe.getsockname()[1]
    except OSError:
        pytest.skip("this system has no second loopback address")
    site = Site("token", Rooms(), Lan(port, lambda: ["127.0.0.2"]), None)

    async def reach():
        async with httpx.AsyncClient(trust_env=False) as client:
            try:
                return (await client.get(f"http://127.0.0.2:{port}/join/token")).status_code
            except httpx.ConnectError:
                return None

    async def evening():
        statuses = [await reach()]
        await site.lan.open(application(site))
        statuses.append(await reach())
        await site.lan.close()
        return [*statuses, await reach()]

    assert asyncio.run(evening()) == [None, 200, None]
