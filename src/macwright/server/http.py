"""Serving over streamable HTTP or SSE, behind a bearer token and checks of Host and Origin."""

import hmac
import ipaddress
import secrets
import socket
import sys
from pathlib import Path
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.sse import SseServerTransport
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from macwright.app import App
from macwright.core.errors import ToolError
from macwright.core.files import write_private
from macwright.core.settings import Settings
from macwright.server.adapter import make_server

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


def serve_http(app: App) -> None:
    settings = app.environment.settings
    token_file = app.environment.folders.state / "token"
    token = settings.token or _stored_token(token_file)
    server, security = make_server(app), _security(settings)
    if settings.transport == "sse":
        path, inner = "/sse", _sse_app(server)
    else:
        path, inner = "/mcp", server.streamable_http_app(transport_security=security)

    with _listen(settings) as listener:
        notices = [f"Serving MCP at http://{_in_url(settings.host)}:{listener.getsockname()[1]}{path}"]
        if not settings.token:
            # Logs are shared more freely than a terminal is.
            notices.append(
                f"The bearer token is in {token_file}" + (f": {token}" if sys.stderr.isatty() else "")
            )
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            notices.append("This address is reachable from other computers, and HTTP is not encrypted.")
        sys.stderr.write("\n".join(notices) + "\n")
        guarded = _guard(inner, token, TransportSecurityMiddleware(security))
        config = uvicorn.Config(
            guarded, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1
        )
        uvicorn.Server(config).run([listener])


def _stored_token(path: Path) -> str:
    """Kept between runs, so that a client set up once goes on working."""
    stored = path.read_text(encoding="utf-8-sig", errors="ignore").strip() if path.exists() else ""
    if not stored:
        stored = secrets.token_urlsafe(32)
        write_private(path, f"{stored}\n".encode())
    return stored


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host.strip("[]"), settings.port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        cause = f"Cannot listen on {settings.host}, port {settings.port}: {error}."
        raise ToolError("invalid_settings", cause, "Choose another `--port` or `--host`.") from None


def _in_url(host: str) -> str:
    return f"[{host.strip('[]')}]" if ":" in host else host


def _security(settings: Settings) -> TransportSecuritySettings:
    hosts = [*_LOOPBACK, _in_url(settings.host), *settings.allowed_hosts]
    return TransportSecuritySettings(
        allowed_hosts=[pattern for host in hosts for pattern in (host, f"{host}:*")],
        allowed_origins=[*(f"http://{host}:*" for host in _LOOPBACK), *settings.allowed_origins],
    )


def _guard(inner: ASGIApp, token: str, checks: TransportSecurityMiddleware) -> ASGIApp:
    async def refusal(request: Request) -> Response | None:
        if foreign := await checks.validate_request(request):
            return foreign
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(
            given.strip().encode("latin-1"), token.encode()
        ):
            return None
        return PlainTextResponse(
            "Send the header `Authorization: Bearer TOKEN`.", 401, {"WWW-Authenticate": "Bearer"}
        )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        respond = None if scope["type"] == "lifespan" else await refusal(Request(scope))
        await (respond or inner)(scope, receive, send)

    return guarded


def _sse_app(server: Server[Any]) -> ASGIApp:
    transport = SseServerTransport("/messages/")

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        match scope.get("method"), scope.get("path"):
            case "GET", "/sse":
                async with transport.connect_sse(scope, receive, send) as (incoming, outgoing):
                    await server.run(incoming, outgoing, server.create_initialization_options())
            case "POST", "/messages/":
                await transport.handle_post_message(scope, receive, send)
            case _ if scope["type"] == "http":
                await PlainTextResponse("Connect to /sse.", 404)(scope, receive, send)

    return route
