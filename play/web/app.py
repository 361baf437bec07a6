"""The server's routes."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Field

from turncoat.core import talk
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.core.social import social_of
from turncoat.drawing.scene import SEAT_COLOURS
from turncoat.errors import InputError
from turncoat.files.reading import parse_json
from turncoat.files.schema import M, Schema, validate
from turncoat.play.replay_files import opened
from turncoat.play.session import ROLES, AgentFailure, Player, Session, ask, usual_agent
from turncoat.play.story import Line
from turncoat.play.web import opinions
from turncoat.play.web.forms import option_fields, settled
from turncoat.play.web.frames import Json, frame, misdeeds_of
from turncoat.play.web.guard import Guard
from turncoat.play.web.lobby import Closed, Lobby

PAGE = Path(__file__).with_name("page")

api = APIRouter(prefix="/api")


class Choices(Schema):
    game: str
    options: Annotated[dict[str, Any], Field(default_factory=dict, max_length=64)]


class Deal(Choices):
    agents: Annotated[list[str | None], Field(max_length=MAX_PLAYERS)]
    seed: int | None = None
    role: Literal["loyal", "traitor", "betrayer"] | None = None


class Choice(Schema):
    """`moment` is that of the frame in which the person chose, so a second click does nothing."""

    moment: int


class Move(Choice):
    action: int
    then: int | None = None
    say: Annotated[str, Field(max_length=talk.LONGEST_SAYING)] = ""


def create_app(lobby: Lobby, host: str = "127.0.0.1") -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.lobby = lobby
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


async def _lobby(request: Request) -> Any:
    return request.app.state.lobby


async def _body(request: Request) -> bytes:
    return await request.body()


Served = Annotated[Lobby, Depends(_lobby)]
Body = Annotated[bytes, Depends(_body)]


@api.get("/games")
def list_games(lobby: Served) -> Json:
    games = [_form(lobby, game) for game in lobby.games.values()]
    return {"games": games, "colours": SEAT_COLOURS, "folder": bool(lobby.folder)}


@api.post("/options")
def settle_options(body: Body, lobby: Served) -> Json:
    """The form as it would be dealt. Where choices clash, the last one stands."""
    choices = _parsed(Choices, body)
    game, kept, notes = settled(lobby.game(choices.game), choices.options)
    return {**_form(lobby, game), "options": kept, "notes": notes}


@api.post("/sittings")
def sit_down(body: Body, lobby: Served) -> Json:
    """Deal a game. If the person takes no seat, it is played out and opened as a replay."""
    deal = _parsed(Deal, body)
    session = lobby.deal(
        deal.game, deal.options, deal.agents, deal.seed, ROLES.get(deal.role or "")
    )
    if None in deal.agents:
        return {"sitting": lobby.sessions.add(session)}
    while session.agent_decides:
        session.advance()
    return {"replay": lobby.watch(session.replay())}


@api.get("/sittings/{key}")
def resume(key: str, lobby: Served, narrow: bool = False) -> Json:
    with lobby.held(key) as session:
        about, players = _about(lobby, session.game), [player.name for player in session.players]
        heard = any(lobby.roster.listens(name, session.game) for name in players)
        heard &= social_of(session.game.narrator).talks
        return {**about, "players": players, "heard": heard, "frame": _live(session, 0, narrow)}


@api.get("/sittings/{key}/moment")
def moment(key: str, lobby: Served) -> Json:
    """Tells a page whether the game has gone on in another."""
    return {"moment": lobby.sessions[key].moment}


@api.post("/sittings/{key}/act")
def act(key: str, body: Body, lobby: Served, heard: int = 0, narrow: bool = False) -> Json:
    with lobby.held(key) as session:
        _require_current(session, move := _parsed(Move, body))
        session.act(talk.Move(move.action, move.say))
        if move.then is not None:
            session.act(move.then)
        return _live(session, heard, narrow)


@api.post("/sittings/{key}/cancel")
def cancel(key: str, body: Body, lobby: Served, narrow: bool = False) -> Json:
    """The story has lost its last lines, so the answer tells all of it again."""
    with lobby.held(key) as session:
        _require_current(session, _parsed(Choice, body))
        session.cancel()
        return _live(session, 0, narrow)


@api.post("/sittings/{key}/advance")
def advance(
    key: str, lobby: Served, heard: int = 0, hurry: bool = False, narrow: bool = False
) -> Json:
    """Let the agents play until there is news, or in a hurry until the person decides."""
    with lobby.held(key) as session:
        known = len(session.story)
        while session.agent_decides and (hurry or len(session.story) == known):
            session.advance()
        return _live(session, heard, narrow)


@api.post("/sittings/{key}/hint")
def hint(key: str, agent: str, lobby: Served) -> Json:
    """The adviser thinks with the game let go, so the person may move meanwhile."""
    with lobby.held(key) as session:
        adviser = lobby.roster.agent(agent, session.game)
        view, state, now = session.question(), session.state, session.moment
    if agent not in lobby.roster.policies(session.game):
        return {"chosen": ask(Player(agent, adviser), view), "moment": now}
    if reason := opinions.objection(adviser, state, view.seat):
        raise InputError(reason)
    chosen = ask(Player(agent, adviser), view)
    return {"chosen": chosen, "moment": now, "odds": opinions.odds(adviser, view)}


@api.post("/sittings/{key}/replay")
def review(key: str, lobby: Served) -> Json:
    lobby.recording(key)
    return {"replay": key}


@api.get("/folder")
def list_folder(lobby: Served) -> Json:
    if lobby.folder is None:
        raise Closed("no folder is open; start the server as `turncoat serve FOLDER`")
    return {"replays": lobby.folder.entries()}


@api.post("/replays")
def upload(body: Body, lobby: Served, name: str = "") -> Json:
    name = name[:200]
    return {"replay": lobby.watch(opened(body, name or "the file"), name)}


@api.get("/replays/{key}")
def open_replay(key: str, lobby: Served) -> Json:
    recording = lobby.recording(key)
    replay, game = recording.replay, recording.game
    return {
        **_about(lobby, game),
        "file": recording.name,
        "players": replay.agents or ["unknown"] * game.players,
        "policies": lobby.roster.analysts(game),
        "policy": recording.under_study(),
        "steps": len(replay.actions),
        "seed": str(replay.seed),
        "note": replay.note,
        "misdeeds": misdeeds_of(recording.states),
        "reasoned": recording.reasoned(),
    }


@api.get("/replays/{key}/file")
def download(key: str, lobby: Served) -> Response:
    recording = lobby.recording(key)
    name = f"{recording.game.name}-{recording.replay.seed}.json"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(recording.replay.to_json(), headers=headers, media_type="application/json")


@api.get("/replays/{key}/story")
def story(key: str, lobby: Served, seat: int | None = None) -> Json:
    told = lobby.recording(key).story(seat)
    return {
        "story": [(line.actor, line.sentence, step) for line, step in told],
        **_marks([line for line, _ in told]),
    }


@api.get("/replays/{key}/frames/{step}")
def replay_frame(
    key: str,
    step: int,
    lobby: Served,
    seat: int | None = None,
    policy: str = "",
    narrow: bool = False,
) -> Json:
    return lobby.recording(key).frame(step, seat, policy, narrow)


@api.get("/replays/{key}/trace")
def trace(key: str, policy: str, lobby: Served, seat: int | None = None) -> Json:
    return lobby.recording(key).trace(policy, seat)


def _parsed(model: type[M], body: bytes) -> M:
    return validate(model, parse_json(body, "the request"), "the request")


def _require_current(session: Session, choice: Choice) -> None:
    if choice.moment != session.moment:
        raise InputError("the game has moved on since that choice was offered")


def _about(lobby: Lobby, game: Game) -> Json:
    guide = guide_of(game.narrator)
    return {
        "name": game.name,
        "title": guide.title or game.name.replace("-", " ").title(),
        "cooperative": game.cooperative,
        "traitor": guide.traitor,
        "no_misdeeds": guide.no_misdeeds,
        "painted": game.engine.painter is not None,
        "options": game.options,
        "rules": game.narrator.rules(),
        "agents": lobby.roster.names(game),
        "usual": usual_agent(game),
    }


def _form(lobby: Lobby, game: Game) -> Json:
    try:
        roles = bool(game.with_traitor())
    except InputError:
        roles = False
    return {
        **_about(lobby, game),
        "blurb": guide_of(game.narrator).blurb,
        "fields": option_fields(game),
        "seats": game.players,
        "roles": roles,
        "meanings": lobby.roster.meanings(game),
    }


def _live(session: Session, heard: int, narrow: bool) -> Json:
    news, recap = session.story[heard:], [] if session.agent_decides else session.recap
    shown = {
        **frame(session.state, session.seat, narrow),
        "moment": session.moment,
        "can_cancel": session.can_cancel,
        "can_talk": session.can_talk,
        "news": [(line.actor, line.sentence) for line in news],
        **_marks(news),
        "recap": {"news": [(line.actor, line.sentence) for line in recap], **_marks(recap)},
    }
    if session.state.done:
        shown["misdeeds"] = misdeeds_of(list(session.replay().states(session.game)))
    return shown


def _marks(lines: Sequence[Line]) -> Json:
    """Which lines stand out, and which are a player's own words."""
    return {
        "notable": [number for number, line in enumerate(lines) if line.notable],
        "quotes": {number: line.quote for number, line in enumerate(lines) if line.quote},
    }
