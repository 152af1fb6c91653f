"""Usage: mock_api.py PORT COMMAND...

Runs the command beside a model API on the loopback interface, and prints the requests that it made.
sandbox.py starts this inside a new network namespace.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

# Only the request matters. Every API has this error, and hosts give up on it quickly.
REFUSAL = b'{"type":"error","error":{"type":"invalid_request_error","message":"recorded"}}'

requests: list[Any] = []


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(400)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(REFUSAL)))
        self.end_headers()
        self.wfile.write(REFUSAL)


def main() -> None:
    port, *command = sys.argv[1:]
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout.decode()
    if not requests:
        sys.exit(f"The host made no request. It printed:\n{output}")
    json.dump({"requests": requests, "output": output}, sys.stdout)


if __name__ == "__main__":
    main()
