"""The fake as an HTTP server on loopback."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fake_model.default_script import DEFAULT_SCRIPT
from fake_model.script import Script
from fake_model.session import KEPT_BYTES, Session

_HOST = "127.0.0.1"
_KEY = "no-key-needed"


@dataclass(frozen=True)
class Server:
    url: str
    session: Session

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point the usual clients here, and keep real keys and proxies out."""
        unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        hosts = unproxied if unproxied == "*" else ",".join(filter(None, [unproxied, _HOST]))
        token = {"ANTHROPIC_AUTH_TOKEN": _KEY} if "ANTHROPIC_AUTH_TOKEN" in os.environ else {}
        return {
            **dict.fromkeys(
                ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"], self.url
            ),
            **dict.fromkeys(["OPENAI_BASE_URL", "OPENAI_API_BASE"], f"{self.url}/v1"),
            **dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY"], _KEY),
            **dict.fromkeys(["NO_PROXY", "no_proxy"], hosts),
            "OPENAI_AGENTS_DISABLE_TRACING": "1",  # Traces go to OpenAI, whatever the base URL.
            **token,
        }


@contextmanager
def serve(script: Script | Session = DEFAULT_SCRIPT, port: int = 0) -> Iterator[Server]:
    """Serve `script` from a background thread inside the `with` block. Port 0 picks a free one."""
    import socket

    import uvicorn

    from fake_model.asgi import App

    session = script if isinstance(script, Session) else Session(script, keep_bytes=KEPT_BYTES)
    app = App(session)
    config = uvicorn.Config(
        app,
        http=app.protocol(),
        proxy_headers=False,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
    )
    server = uvicorn.Server(config)
    with socket.create_server((_HOST, port)) as listener:
        # Without this, each response waits some 40 ms between its head and its body.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://{_HOST}:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            while not server.started:
                if not thread.is_alive():
                    raise RuntimeError("The fake model's server failed to start.")
                time.sleep(0.002)
            yield Server(url, session)
        finally:
            server.should_exit = True
            thread.join(timeout=5)
    session.verify()
