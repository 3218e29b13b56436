"""The HTTP side of the loopback Bot API: forms and uploads in, JSON out."""

import json
import threading
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

from tests.fakes.bot_api_rules import Refusal

# Any other parameter of a form is written as JSON.
PLAIN = {
    *("text", "caption", "url", "secret_token", "action", "callback_query_id", "file_id"),
    *("language_code", "parse_mode", "inline_query_id", "description", "short_description"),
}


class HangUp(Exception):
    """Close the connection without an answer."""


class Nonsense(Exception):
    """Answer with this status and body, as they are."""


def _fields(content_type, body):
    if not content_type.startswith("multipart/"):
        return dict(parse_qsl(body.decode(), keep_blank_values=True)), {}
    form = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\n\n".encode() + body)
    fields, files = {}, {}
    for part in form.iter_parts():
        name, content = part.get_param("name", header="content-disposition"), part.get_payload
        if part.get_filename():
            files[name] = (part.get_filename(), content(decode=True))
        else:
            fields[name] = content(decode=True).decode()
    return fields, files


def _parameters(content_type, body):
    if content_type.startswith("application/json"):
        return json.loads(body)
    fields, files = _fields(content_type, body)
    given = {name: text if name in PLAIN else json.loads(text) for name, text in fields.items()}
    if "media" in given:
        given["media"]["media"] = files.pop(given["media"]["media"].removeprefix("attach://"))
    return given | files


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        api, path = self.server.api, unquote(self.path)
        if not path.startswith("/file/"):
            return self.do_POST()
        content = api.files.get(path.removeprefix(f"/file/bot{api.token}/documents/"))
        return self._respond(404 if content is None else 200, content or b"")

    def do_POST(self):
        size = int(self.headers.get("Content-Length", 0))
        token, _, method = unquote(self.path).removeprefix("/bot").partition("/")
        try:
            if len(body := self.rfile.read(size)) < size:
                raise HangUp
            given = _parameters(self.headers.get("Content-Type", ""), body)
            status, answer = 200, {"result": self.server.api.answer(token, method, given)}
        except HangUp:
            self.close_connection = True
            return
        except Nonsense as nonsense:
            self._respond(*nonsense.args)
            return
        except Refusal as refusal:
            status = refusal.status
            answer = {"error_code": status, "description": refusal.description}
            answer |= {"parameters": refusal.parameters} if refusal.parameters else {}
        self._respond(status, json.dumps({"ok": status == 200} | answer).encode())

    def _respond(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # The bot was killed, or tired of waiting.
            self.close_connection = True

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False


def serve(api):
    server = _Server(("127.0.0.1", 0), _Handler)
    server.api = api
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    return server
