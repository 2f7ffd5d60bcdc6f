"""Running the `shiai` command, and servers on loopback for it to call."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def argv(line):
    return [sys.executable, "-m", "shiai", *shlex.split(line)]


def shiai(line, cwd=None, **variables):
    env = {name: value for name, value in os.environ.items() if "TYPESAFE" not in name}
    return subprocess.run(argv(line), capture_output=True, text=True, cwd=cwd, env=env | variables)


def report(line, cwd=None, **variables):
    done = shiai(line + " --json", cwd, **variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextlib.contextmanager
def serving(answer):
    """`answer(body, number)` gives a status, a body and headers. Yields the URL and requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            self.body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            requests.append((self.path, self.headers, self.body, self.client_address))
            status, body, headers = answer(self.body, len(requests))
            text = json.dumps(body).encode()
            with contextlib.suppress(OSError):
                self.send_response(status)
                for name, value in (headers | {"content-length": len(text)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
