"""The streamable HTTP and SSE transports, behind a bearer token and checks of Host and Origin."""

import hmac
import ipaddress
import secrets
import socket
import sys
from pathlib import Path
from typing import Any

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
from macwright.server.connections import run_server

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")


def serve_http(app: App) -> None:
    """Serve on the host and port in the settings, until a signal stops the process."""
    settings = app.environment.settings
    token_file = app.environment.folders.state / "token"
    token = settings.token or _load_or_create_token(token_file)
    server = make_server(app)
    security = _security_settings(settings)
    if settings.transport == "sse":
        path = "/sse"
        mcp_app = _sse_app(server)
    else:
        path = "/mcp"
        mcp_app = server.streamable_http_app(transport_security=security)

    with _listen(settings) as listener:
        address, port, *_ = listener.getsockname()
        notices = [f"Serving MCP at http://{_url_host(settings.host)}:{port}{path}"]
        if not settings.token:
            notices.append(_token_notice(token, token_file))
        if not ipaddress.ip_address(address).is_loopback:
            notices.append("This address is reachable from other computers, and HTTP is not encrypted.")
        sys.stderr.write("\n".join(notices) + "\n")
        guarded_app = _with_access_checks(mcp_app, token, TransportSecurityMiddleware(security))
        run_server(guarded_app, listener)


def _token_notice(token: str, token_file: Path) -> str:
    """Say where the token is. Only a terminal is shown the token itself, because logs get shared."""
    if sys.stderr.isatty():
        return f"The bearer token is in {token_file}: {token}"
    return f"The bearer token is in {token_file}"


def _load_or_create_token(path: Path) -> str:
    """Return the saved token, or make and save one, so that a client set up once goes on working."""
    token = path.read_text(encoding="utf-8-sig", errors="ignore").strip() if path.exists() else ""
    if not token:
        token = secrets.token_urlsafe(32)
        write_private(path, f"{token}\n".encode())
    return token


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host.strip("[]"), settings.port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        cause = f"Cannot listen on {settings.host}, port {settings.port}: {error}."
        raise ToolError("invalid_settings", cause, "Choose another `--port` or `--host`.") from None


def _url_host(host: str) -> str:
    """Write a host as a URL does, with an IPv6 address in brackets."""
    return f"[{host.strip('[]')}]" if ":" in host else host


def _security_settings(settings: Settings) -> TransportSecuritySettings:
    hosts = [*_LOOPBACK_HOSTS, _url_host(settings.host), *settings.allowed_hosts]
    loopback_origins = [f"http://{host}:*" for host in _LOOPBACK_HOSTS]
    return TransportSecuritySettings(
        allowed_hosts=[pattern for host in hosts for pattern in (host, f"{host}:*")],
        allowed_origins=[*loopback_origins, *settings.allowed_origins],
    )


def _with_access_checks(inner: ASGIApp, token: str, security: TransportSecurityMiddleware) -> ASGIApp:
    """Wrap an app, so that it sees only requests with an allowed Host and Origin, and the token."""

    async def refusal_for(request: Request) -> Response | None:
        if wrong_host_or_origin := await security.validate_request(request):
            return wrong_host_or_origin
        if _has_bearer_token(request, token):
            return None
        return PlainTextResponse(
            "Send the header `Authorization: Bearer TOKEN`.", 401, {"WWW-Authenticate": "Bearer"}
        )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] != "lifespan":
            refusal = await refusal_for(Request(scope))
        if refusal is None:
            await inner(scope, receive, send)
        else:
            await refusal(scope, receive, send)

    return guarded


def _has_bearer_token(request: Request, token: str) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), token.encode())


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
