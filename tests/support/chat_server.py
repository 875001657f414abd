"""A server on loopback that answers as OpenAI's chat API does."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def legal_in(messages):
    return re.findall(r"^(\d+): ", messages[-1]["content"], re.MULTILINE)


def first_move(messages):
    return f"I have 2 ideas.\n**Move:** {legal_in(messages)[0]}"


@contextmanager
def chat_server(answer=first_move):
    """Gives its address, and the requests so far. `answer` returns a reply, or a status and a message."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request | {"key": self.headers["Authorization"]})
            reply = answer(request["messages"])
            status, body = 200, {"choices": [{"message": {"role": "assistant", "content": reply}}]}
            body["usage"] = {"prompt_tokens": 100, "completion_tokens": 3}
            if isinstance(reply, tuple):
                status, body = reply[0], {"error": {"message": reply[1]}}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
