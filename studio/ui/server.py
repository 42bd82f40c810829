"""The routes that the editing surface uses, served beside Streamlit's own.

Previews and progress go this way because a Streamlit rerun for each would be slow, and would hold them all in memory.
"""

from __future__ import annotations

import asyncio
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from studio.project.reel import Reel
from studio.ui import exports, previews, view
from studio.ui.actions import ACTIONS
from studio.ui.jobs import explain
from studio.ui.warm_up import warm_up
from studio.ui.workspace import Workspace, close_all, with_token

PREFIX = "/studio"
STATIC = Path(__file__).with_name("static")
_HOLD, _GLANCE = 1.0, 0.02  # seconds that a request for news may wait, and between its looks for some


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an app with routes of its own
        threading.Timer(0.5, webbrowser.open, [f"http://localhost:{st.get_option('server.port')}"]).start()
    threading.Thread(target=warm_up).start()
    try:
        yield
    finally:
        close_all()


def _script(request: Request) -> Response:
    scripts = {path.name: path for path in STATIC.glob("*.js")}
    if request.path_params["name"] not in scripts:
        raise HTTPException(404)
    headers = {"Cache-Control": "no-cache"}
    return FileResponse(scripts[request.path_params["name"]], media_type="text/javascript", headers=headers)


def _workspace(request: Request) -> Workspace:
    if workspace := with_token(request.path_params["token"]):
        return workspace
    raise HTTPException(404)


async def _answer(request: Request, respond: Callable[..., Response]) -> Response:
    """Call `respond` on a thread, with the workspace and the other parts of the path."""
    parts = {name: part for name, part in request.path_params.items() if name != "token"}
    try:
        response = await run_in_threadpool(respond, _workspace(request), **parts)
    except HTTPException:
        raise
    except Exception as error:
        response = PlainTextResponse(explain(error), 422)
    response.headers["Cache-Control"] = "no-store"
    return response


def _route(path: str, respond: Callable[..., Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        return await _answer(request, respond)

    return Route(f"{PREFIX}/{{token}}/{path}", endpoint)


async def _news(request: Request) -> Response:
    """The view, as soon as it differs from the one that the browser has."""
    workspace, deadline = _workspace(request), time.monotonic() + _HOLD
    while view.stamp(workspace) == request.query_params.get("since") and time.monotonic() < deadline:
        await asyncio.sleep(_GLANCE)
    return await _answer(request, _view)


async def _act(request: Request) -> Response:
    workspace = _workspace(request)
    try:
        ACTIONS[request.path_params["action"]](workspace, **await request.json())
    except (KeyError, TypeError, ValueError) as error:
        raise HTTPException(400) from error
    return Response(status_code=204)


def _view(workspace: Workspace) -> Response:
    workspace.project.reload()
    return JSONResponse(view.view(workspace))


def _song(workspace: Workspace) -> Response:
    now = workspace.project.history.now
    return JSONResponse(view.song(now.state.analysis, now.analysis))


def _peaks(workspace: Workspace) -> Response:
    return Response(previews.peaks(workspace.project).read_bytes(), media_type="application/octet-stream")


def _sound(workspace: Workspace, index: int) -> Response:
    return Response(previews.sound(workspace.project, index), media_type="audio/wav")


def _reel(workspace: Workspace, name: str, frame: int) -> Reel:
    if name not in workspace.reels or frame >= workspace.reels[name].frames:
        raise HTTPException(404)
    return workspace.reels[name]


def _frames(workspace: Workspace, reel: str, index: int) -> Response:
    segment = previews.segment(_reel(workspace, reel, index * previews.SEGMENT_FRAMES), index)
    return Response(segment.read_bytes(), media_type="video/x-motion-jpeg")


def _poster(workspace: Workspace, reel: str, frame: int) -> Response:
    return Response(previews.poster(_reel(workspace, reel, frame), frame).read_bytes(), media_type="image/jpeg")


def _export(workspace: Workspace, key: str, name: str) -> Response:
    if not (path := workspace.project.history.store.path(exports.FOLDER, key, name)).is_file():
        raise HTTPException(404)
    return FileResponse(path, filename=name)


ROUTES = [
    Route(f"{PREFIX}/scripts/{{name}}", _script),
    Route(f"{PREFIX}/{{token}}/view", _news),
    Route(f"{PREFIX}/{{token}}/do/{{action}}", _act, methods=["POST"]),
    _route("song", _song),
    _route("peaks", _peaks),
    _route("sound/{index:int}", _sound),
    _route("frames/{reel}/{index:int}", _frames),
    _route("poster/{reel}/{frame:int}", _poster),
    _route("exports/{key}/{name}", _export),
]
