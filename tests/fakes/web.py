"""A site on loopback, which can also stand for a search engine or a proxy."""

import json
import os
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

FERRY = "The ferry to Skerry Point will run every 40 minutes from 3 May."
FILLER = "Islanders have asked for a better timetable for years, and the council has now agreed."


def article(*paragraphs, title="Ferry news"):
    body = "".join(f"<p>{each}</p>" for each in paragraphs or (FERRY, FILLER))
    menu = '<nav><a href="/">Home</a> <a href="/shop">Subscribe now</a></nav>'
    return f"<html><head><title>{title}</title></head><body>{menu}<article>{body}</article></html>"


@dataclass
class Asked:
    path: str
    headers: Message
    body: bytes


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.routes, self.asked, self.connections = {}, [], 0
        self.open = threading.Event()
        """While it is clear, no request is answered."""
        self.open.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        """A client may hang up on what is too long."""

    def put(self, path, body="", status=200, **headers):
        """Returns its address."""
        content = body.encode() if isinstance(body, str) else body
        self.routes[path] = status, {"content_type": "text/html"} | headers, content
        return self.url + path

    def finds(self, *urls, excerpt="New timetable announced."):
        results = [{"url": each, "title": "Ferry news", "content": excerpt} for each in urls]
        self.put("/search", json.dumps({"results": results}), content_type="application/json")

    @property
    def paths(self):
        return [each.path.partition("?")[0] for each in self.asked]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.asked.append(Asked(self.path, self.headers, body))
        self.server.open.wait()
        status, headers, content = self.server.routes.get(
            self.path.partition("?")[0], (404, {}, b"Not found")
        )
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Site() as server:
        yield server
