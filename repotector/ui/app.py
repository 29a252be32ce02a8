"""The page and its data over HTTP, for whoever has this run's token and nobody else."""

from __future__ import annotations

import asyncio
import hmac
import inspect
import json
from collections.abc import Mapping

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from repotector.operations.ui.panels import EDITS, Panel
from repotector.ui.jobs import QUESTIONS, Jobs
from repotector.ui.page import page

_MOST_BYTES = 1 << 20
# A browser opens only six connections to a server, so a slow answer must not keep one.
_HOLD_SECONDS = 0.5
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def application(jobs: Jobs, port: int, token: str) -> Starlette:
    async def guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
        refusal = _refusal(request, port, token)
        response = PlainTextResponse(refusal, 403) if refusal else await proceed(request)
        response.headers.update(_HEADERS)
        return response

    async def respond(request: Request, known: Mapping[str, Panel], given: bytes | str) -> Response:
        name, ticket = request.path_params["name"], request.query_params.get("ticket")
        if name not in known:
            return PlainTextResponse("There is no such panel or edit.", 404)
        if (arguments := _arguments(known[name], given)) is None:
            return PlainTextResponse("These arguments do not fit.", 400)
        job = jobs.job(name, arguments, ticket)
        await asyncio.wait([job], timeout=_HOLD_SECONDS if ticket else None)
        if not job.done():
            return PlainTextResponse("Still working. Ask again with the same ticket.", 202)
        return Response(jobs.collect(job, ticket), media_type="application/json")

    async def show(request: Request) -> Response:
        return HTMLResponse(page(root=jobs.root))

    async def ask(request: Request) -> Response:
        return await respond(request, QUESTIONS, request.query_params.get("arguments", "{}"))

    async def edit(request: Request) -> Response:
        if int(request.headers.get("content-length", _MOST_BYTES)) >= _MOST_BYTES:
            return PlainTextResponse("An edit must state its length, and be under 1 MiB.", 413)
        return await respond(request, EDITS, await request.body())

    routes = [
        Route("/", show),
        Route("/api/{name}", ask),
        Route("/api/{name}", edit, methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, guard)])


def _refusal(request: Request, port: int, token: str) -> str:
    """The Host check stops DNS rebinding, and the Origin check other pages in the same browser."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    name, _, stated_port = host.partition(":")
    if name not in ("127.0.0.1", "localhost") or (stated_port or "80") != str(port):
        return "This server answers only to 127.0.0.1 and localhost."
    if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
        return "This server answers only its own page."
    given = request.query_params.get("token", "")
    if not hmac.compare_digest(given.encode(), token.encode()):
        return "Open the link that `repotector ui` printed. Each run has a new one."
    return ""


def _arguments(panel: Panel, given: bytes | str) -> dict[str, str] | None:
    try:
        arguments = json.loads(given)
        inspect.signature(panel).bind(None, **arguments)
    except (ValueError, TypeError, RecursionError):
        return None
    return dict(arguments) if all(isinstance(each, str) for each in arguments.values()) else None
