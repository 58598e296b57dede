"""A real `rollwright serve` on loopback, and clients for it."""

import json
import os
import subprocess
import tempfile
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import httpx
from terminal import COMMAND

from rollwright import Campaign


class Server:
    def __init__(self, home, *, before=(), after=(), command=COMMAND):
        self.home, self.port = home, 0
        self.line = [*command, *before, "serve", "--no-browser", *after]

    def __enter__(self):
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [*self.line, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
            env=os.environ | {"ROLLWRIGHT_HOME": str(self.home)},
        )
        self.link = self.process.stdout.readline().strip()
        self.port = urlsplit(self.link).port
        self.origin = f"http://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()
        with self.errors:
            self.errors.seek(0)
            said = self.errors.read()
        assert "Traceback" not in said, said

    def campaign(self, rules, name="friday"):
        return Campaign.create(self.home / f"{name}.rollwright", rules)

    def invitation(self, game, seat):
        return f"{self.origin}/join/{game.path.stem}/{game.token(seat)}"

    @contextmanager
    def client(self, game=None, seat=None):
        """Signed in by a link, as a browser would be, and pointed at that seat's table."""
        client = httpx.Client(trust_env=False, timeout=30)
        page = client.get(self.invitation(game, seat) if seat else self.link).raise_for_status()
        base = page.text.split('data-base="')[1].split('"')[0]
        client.base_url = self.origin + (f"/gm/c/{game.path.stem}/" if game and not seat else base)
        with closing(client):
            yield client


@contextmanager
def updates(client, after=""):
    """The events of a stream, each as its id and its data."""

    def read(response):
        fields = {}
        for line in response.iter_lines():
            name, _, value = line.partition(": ")
            if line:
                fields[name] = value
            elif fields.get("event") != "ping":
                yield fields.get("id"), json.loads(fields["data"])
            fields = fields if line else {}

    with client.stream("GET", "stream", headers={"last-event-id": after}) as response:
        yield read(response.raise_for_status())
