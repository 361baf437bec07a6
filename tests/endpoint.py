"""An OpenAI-compatible endpoint on loopback, with a scripted model."""

import contextlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY, MODEL = "sk-test-0123456789", "tiny"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["Authorization"].removeprefix("Bearer ")
        if key != KEY:
            return self.send(401, {"error": {"message": f"Incorrect API key: {key}"}})
        if asked["model"] != MODEL:
            return self.send(404, {"error": {"message": f"No such model: {asked['model']}"}})
        reply = self.server.model(asked["messages"][0]["content"])
        if isinstance(reply, int):
            return self.send(reply, {"error": {"message": "Out of order"}})
        self.server.asked.append(asked)
        choice = reply if isinstance(reply, dict) else {"message": {"content": reply}}
        self.send(200, {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 2}})

    def send(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`model` gives a reply, a whole choice or an HTTP status. `asked` has what it answered."""

    request_queue_size = 128


@contextlib.contextmanager
def serving(monkeypatch):
    with Server(("127.0.0.1", 0), Handler) as server:
        server.model, server.asked = lambda prompt: "Move: 1", []
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
