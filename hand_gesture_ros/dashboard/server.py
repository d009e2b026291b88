"""The dashboard's HTTP server, on a thread of its own."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, unquote

from aiohttp import web

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.dashboard.access import Access, is_loopback
from hand_gesture_ros.dashboard.board import Board, Question
from hand_gesture_ros.dashboard.guide import illustration
from hand_gesture_ros.dashboard.link import qr_picture, qr_text, url_host
from hand_gesture_ros.drawing import encode
from hand_gesture_ros.teaching.arranging import add_to_vocabulary, remove_from_vocabulary
from hand_gesture_ros.teaching.library import MOTION, POSTURE

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
_PAGE = Path(__file__).with_name("page")
_KINDS = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FILES = {f"/{file.name}": file for file in _PAGE.iterdir() if file.suffix in _KINDS}
_FILES["/"] = _FILES.pop("/index.html")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_MAX_REQUEST_BYTES = 4096
_COOKIE_SECONDS = 365 * 24 * 3600


class Server:
    def __init__(self, board: Board, host: str, port: int, token: str = "") -> None:
        self._board = board
        self._access = Access(host, token)
        # Slow work stays off the loop, whose silence the page takes for a lost link.
        self._artist = ThreadPoolExecutor(1)
        application = web.Application(middlewares=[self._guard], client_max_size=_MAX_REQUEST_BYTES)
        application.add_routes(
            [
                *(web.get(path, self._file) for path in _FILES),
                web.get("/state", self._state),
                web.get("/picture", self._picture),
                web.get("/gestures", self._gestures),
                web.get("/guide", self._guide),
                web.get("/link", self._link),
                web.get("/qr", self._qr),
                web.post("/{verb}", self._change),
            ]
        )
        self._loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(application, access_log=None)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._wait_for(self._runner.setup())
        try:
            self._wait_for(web.TCPSite(self._runner, host, port).start())
        except (OSError, OverflowError) as error:
            self.close()
            raise InputError(
                f"the dashboard cannot listen on {host} port {port}: {error}"
            ) from error
        self.port = self._runner.addresses[0][1]
        self._cookie = f"hand_gesture_{self.port}"
        self.url = self._url_at(f"{url_host(host)}:{self.port}")

    def invitation(self) -> str:
        """For the log."""
        line = f"the dashboard is at {self.url}"
        return line if self._access.is_local else f"{line}\n{qr_text(self.url)}"

    def close(self) -> None:
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._artist.shutdown()

    def _wait_for(self, work: Coroutine[None, None, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _url_at(self, authority: str) -> str:
        query = f"?token={quote(self._access.token)}" if self._access.token else ""
        return f"http://{authority}/{query}"

    def _phone_url(self, request: web.Request) -> str | None:
        """The address that this request came by is known to work, unless it is loopback."""
        if self._access.is_local:
            return None
        return self.url if is_loopback(request.url.host or "") else self._url_at(request.host)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        token = request.query.get("token") or unquote(request.cookies.get(self._cookie, ""))
        if refusal := self._access.refusal(request.headers, token):
            return web.Response(status=refusal[0], text=refusal[1], headers=_HEADERS)
        try:
            response = await handler(request)
        except InputError as error:
            response = web.Response(status=400, text=str(error))
        except Question as question:
            response = web.Response(status=409, text=str(question))
        response.headers.update(_HEADERS)
        if self._access.token and request.path == "/":
            response.set_cookie(
                self._cookie, quote(token), max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax"
            )
        return response

    async def _file(self, request: web.Request) -> web.Response:
        file = _FILES[request.path]
        kind = _KINDS[file.suffix]
        return web.Response(body=file.read_bytes(), content_type=kind, charset="utf-8")

    async def _state(self, _: web.Request) -> web.Response:
        return web.json_response(self._board.state())

    async def _gestures(self, _: web.Request) -> web.Response:
        return web.json_response(self._board.gestures())

    async def _picture(self, _: web.Request) -> web.Response:
        if (picture := self._board.sight.picture()) is None:
            return web.Response(status=204)
        return web.Response(body=encode(picture, ".jpg"), content_type="image/jpeg")

    async def _guide(self, request: web.Request) -> web.Response:
        name = request.query.get("name", "")
        library = self._board.library
        if not (
            drawn := await self._loop.run_in_executor(self._artist, illustration, name, library)
        ):
            raise web.HTTPNotFound
        return web.Response(body=drawn[0], content_type=drawn[1])

    async def _link(self, request: web.Request) -> web.Response:
        return web.json_response(self._phone_url(request))

    async def _qr(self, request: web.Request) -> web.Response:
        if not (url := self._phone_url(request)):
            raise web.HTTPNotFound
        return web.Response(body=encode(qr_picture(url)), content_type="image/png")

    async def _change(self, request: web.Request) -> web.Response:
        try:
            body = await request.json() if request.content_type == "application/json" else None
        except (ValueError, LookupError, RecursionError):
            body = None
        if not (isinstance(body, dict) and all(isinstance(value, str) for value in body.values())):
            raise InputError("the request must be a JSON object of strings")
        await asyncio.to_thread(_apply, self._board, request.match_info["verb"], body)
        return web.Response(status=204)


def _apply(board: Board, verb: str, body: dict[str, str]) -> None:
    name = body.get("name", "")
    match verb:
        case "teach":
            board.teach(name, MOTION if body.get("kind") == MOTION else POSTURE, "agreed" in body)
        case "cancel":
            board.classroom.cancel()
        case "undo":
            board.classroom.undo(body.get("number", ""))
        case "dismiss":
            board.classroom.dismiss(body.get("number", ""))
        case "on" | "off":
            board.switch(name, on=verb == "on")
        case "rename":
            board.rename(name, body.get("to", ""))
        case "remove":
            board.remove(name)
        case "use":
            board.use_vocabulary(name, "agreed" in body)
        case "create":
            board.create_vocabulary(name, "agreed" in body)
        case "delete":
            board.delete_vocabulary(name)
        case "include":
            add_to_vocabulary(board.library, body.get("vocabulary", ""), [name], keep_places=True)
        case "exclude":
            remove_from_vocabulary(board.library, body.get("vocabulary", ""), [name])
        case "clear":
            board.transcript.clear()
        case "select":
            person_id = body.get("id", "")
            if not (person_id.isdecimal() and int(person_id) < 2**32):
                raise InputError(f"{person_id[:20]!r} is no person's id")
            board.select_operator(int(person_id))
        case _:
            raise web.HTTPNotFound
