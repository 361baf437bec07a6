"""The server's routes."""

import asyncio
import logging
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Field

from turncoat.agents.policy import Policy
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.game import Game
from turncoat.drawing.scene import SEAT_COLOURS
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay, parse_replay
from turncoat.files.reading import parse_json
from turncoat.files.schema import Schema, validate
from turncoat.play.session import AgentFailure, Player, Session
from turncoat.play.web.forms import TITLES, option_fields
from turncoat.play.web.frames import Json, frame
from turncoat.play.web.guard import Guard
from turncoat.play.web.lobby import Closed, Lobby
from turncoat.play.web.recording import odds

PAGE = Path(__file__).with_name("page")

api = APIRouter(prefix="/api")


class Deal(Schema):
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    agents: Annotated[list[str | None], Field(max_length=MAX_PLAYERS)]
    seed: int | None = None


class Move(Schema):
    """`moment` is that of the frame in which the person chose, so a second click does nothing."""

    action: int
    moment: int


def create_app(lobby: Lobby, host: str = "127.0.0.1") -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.lobby, app.state.lock = lobby, asyncio.Lock()
    app.include_router(api)
    app.mount("/", StaticFiles(directory=PAGE, html=True, follow_symlink=True))
    app.add_middleware(Guard, host=host)
    app.add_exception_handler(InputError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    message = str(error)
    if isinstance(error, RequestValidationError):
        message = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    if isinstance(error, AgentFailure):
        logging.getLogger(__name__).error("%s: %s", error, error.reason)
        message += "; the server's terminal says why"
    printable = message.encode(errors="replace").decode()
    return JSONResponse({"error": printable}, 404 if isinstance(error, Closed) else 400)


async def _lobby(request: Request) -> AsyncIterator[Lobby]:
    """Requests take turns, since neither games nor users' agents are safe to share."""
    async with request.app.state.lock:
        yield request.app.state.lobby


async def _body(request: Request) -> bytes:
    return await request.body()


Held = Annotated[Lobby, Depends(_lobby)]
Body = Annotated[bytes, Depends(_body)]


@api.get("/games")
def list_games(lobby: Held) -> Json:
    games = [
        {**_about(lobby, game), "fields": option_fields(game)} for game in lobby.games.values()
    ]
    return {"games": games, "colours": SEAT_COLOURS}


@api.post("/sittings")
def sit_down(body: Body, lobby: Held) -> Json:
    """Deal a game. If the person takes no seat, it is played out and opened as a replay."""
    deal = validate(Deal, parse_json(body, "the request"), "the request")
    session = lobby.deal(deal.game, deal.options, deal.agents, deal.seed)
    if None in deal.agents:
        return {"sitting": lobby.sessions.add(session)}
    while session.agent_decides:
        session.advance()
    return {"replay": lobby.watch(session.replay())}


@api.get("/sittings/{key}")
def resume(key: str, lobby: Held) -> Json:
    session = lobby.sessions[key]
    players = [player.name for player in session.players]
    return {**_about(lobby, session.game), "players": players, "frame": _live(session, 0)}


@api.post("/sittings/{key}/act")
def act(key: str, body: Body, lobby: Held, heard: int = 0) -> Json:
    session = lobby.sessions[key]
    move = validate(Move, parse_json(body, "the request"), "the request")
    if move.moment != len(session.actions):
        raise InputError("the game has moved on since that choice was offered")
    session.act(move.action)
    return _live(session, heard)


@api.post("/sittings/{key}/advance")
def advance(key: str, lobby: Held, heard: int = 0, hurry: bool = False) -> Json:
    """Let the agents play until there is news, or in a hurry until the person decides."""
    session = lobby.sessions[key]
    known = len(session.story)
    while session.agent_decides and (hurry or len(session.story) == known):
        session.advance()
    return _live(session, heard)


@api.post("/sittings/{key}/hint")
def hint(key: str, agent: str, lobby: Held) -> Json:
    session = lobby.sessions[key]
    adviser = lobby.agent(agent, session.game)
    advice: Json = {"chosen": session.hint(Player(agent, adviser))}
    if isinstance(adviser, Policy):
        advice["odds"] = odds(adviser, session.state)
    return advice


@api.post("/sittings/{key}/replay")
def review(key: str, lobby: Held) -> Json:
    return {"replay": lobby.watch(_finished(lobby.sessions[key]))}


@api.post("/replays")
def upload(body: Body, lobby: Held) -> Json:
    return {"replay": lobby.watch(parse_replay(body, "the file"))}


@api.get("/replays/{key}")
def open_replay(key: str, lobby: Held) -> Json:
    recording = lobby.recordings[key]
    replay, game = recording.replay, recording.game
    return {
        **_about(lobby, game),
        "players": replay.agents or ["unknown"] * game.players,
        "policies": lobby.policy_names(game),
        "steps": len(replay.actions),
        "seed": str(replay.seed),
        "note": replay.note,
    }


@api.get("/replays/{key}/file")
def download(key: str, lobby: Held) -> Response:
    recording = lobby.recordings[key]
    name = f"{recording.game.name}-{recording.replay.seed}.json"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(recording.replay.to_json(), headers=headers, media_type="application/json")


@api.get("/replays/{key}/story")
def story(key: str, lobby: Held, seat: int | None = None) -> Json:
    return {"story": lobby.recordings[key].story(seat)}


@api.get("/replays/{key}/frames/{step}")
def replay_frame(
    key: str, step: int, lobby: Held, seat: int | None = None, policy: str | None = None
) -> Json:
    recording = lobby.recordings[key]
    return recording.frame(step, seat, lobby.policy(policy, recording.game) if policy else None)


@api.get("/replays/{key}/trace")
def trace(key: str, seat: int, policy: str, lobby: Held) -> Json:
    recording = lobby.recordings[key]
    return recording.trace(seat, lobby.policy(policy, recording.game))


def _about(lobby: Lobby, game: Game) -> Json:
    return {
        "name": game.name,
        "title": TITLES.get(game.name, game.name),
        "cooperative": game.cooperative,
        "rules": game.narrator.rules(),
        "agents": lobby.agent_names(game),
    }


def _live(session: Session, heard: int) -> Json:
    return {
        **frame(session.state, session.seat),
        "moment": len(session.actions),
        "news": session.story[heard:],
    }


def _finished(session: Session) -> Replay:
    if not session.state.done:
        raise InputError("a replay shows every secret, so it is offered once the game is over")
    return session.replay()
