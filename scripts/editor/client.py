"""Just enough of the Language Server Protocol to ask rust-analyzer questions."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = Any


class Client:
    def __init__(self, program: str, root: Path) -> None:
        self.server = subprocess.Popen(
            [program], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.sent = 0
        self.versions: dict[Path, int] = {}
        capabilities = {"experimental": {"serverStatusNotification": True}, "textDocument": {"diagnostic": {}}}
        options = {"checkOnSave": False, "cachePriming": {"enable": False}}
        self.ask(
            "initialize", {"rootUri": root.as_uri(), "capabilities": capabilities, "initializationOptions": options}
        )
        self.send({"method": "initialized", "params": {}})
        while not self.receive().get("params", {}).get("quiescent"):
            pass

    def send(self, message: Json) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Json:
        assert self.server.stdout
        header = self.server.stdout.readline()
        if not header:
            raise SystemExit("rust-analyzer stopped")
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(int(header.split(b":")[1])))

    def ask(self, method: str, params: Json) -> Json:
        """The answer to a request, which is repeated if an edit overtook it."""
        content_modified, server_cancelled = -32801, -32802
        while True:
            self.sent += 1
            self.send({"id": self.sent, "method": method, "params": params})
            while "method" in (reply := self.receive()) or reply.get("id") != self.sent:
                pass
            if "error" not in reply:
                return reply["result"]
            if reply["error"]["code"] not in (content_modified, server_cancelled):
                raise SystemExit(f"{method}: {reply['error']['message']}")

    def edit(self, path: Path, text: str) -> None:
        self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        if self.versions[path] == 1:
            opened = {**document, "languageId": "rust", "text": text}
            self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send({"method": "textDocument/didChange", "params": change})

    def close(self) -> None:
        self.server.kill()
        self.server.wait()
