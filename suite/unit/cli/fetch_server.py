"""Serves the folder `www` over HTTPS on two ports of the loopback address, for the cases in fetch.md.

It writes the two hosts to the files `here` and `there` and returns, leaving a server that ends once the
working directory is gone. In what it serves, HERE and THERE stand for those hosts. The file NAME.redirect
makes NAME a redirect to the URL that it holds, and NAME.stall holds up the second half of NAME for as long as
it exists. The path /endless never ends. Each request is logged in `requests`. The file `proxy` names a proxy
that logs and refuses.
"""

import contextlib
import http.server
import os
import ssl
import subprocess
import threading
import time
from pathlib import Path

folder = Path.cwd()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        file = folder / "www" / self.path.lstrip("/")
        redirect = Path(f"{file}.redirect")
        if self.path == "/endless":
            self.answer(200)
            with contextlib.suppress(OSError):
                while True:
                    self.wfile.write(b" " * 65536)
        elif redirect.exists():
            self.answer(302, {"Location": with_hosts(redirect).decode().strip()})
        elif file.is_file():
            body = with_hosts(file)
            self.answer(200, {"Content-Length": str(len(body))})
            self.wfile.write(body[: len(body) // 2])
            while Path(f"{file}.stall").exists():
                time.sleep(0.01)
            self.wfile.write(body[len(body) // 2 :])
        else:
            self.answer(404)

    def do_CONNECT(self) -> None:
        self.answer(403)

    def answer(self, status: int, headers: dict[str, str] | None = None) -> None:
        with (folder / "requests").open("a") as log:
            log.write(f"{self.command} {self.path}\n")
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()


def with_hosts(file: Path) -> bytes:
    text = file.read_bytes()
    for name in ("there", "here"):
        text = text.replace(name.upper().encode(), (folder / name).read_bytes())
    return text


def listen(name: str) -> http.server.HTTPServer:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    if name != "proxy":
        server.socket = context.wrap_socket(server.socket, server_side=True)
    (folder / name).write_text(f"127.0.0.1:{server.server_port}")
    return server


request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test"
files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
subprocess.run(["openssl", *request.split(), *files.split()], check=True, capture_output=True)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("certificate.pem", "key.pem")
servers = [listen("here"), listen("there"), listen("proxy")]
(folder / "requests").touch()

if os.fork() == 0:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    end = time.monotonic() + 300
    while folder.exists() and time.monotonic() < end:
        time.sleep(0.2)
