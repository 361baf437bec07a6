"""The transcripts' file: a line of JSON for each call of a language model."""

import json

from turncoat.agents.language.transcripts import Consultation


def transcript_lines(game: str, seed: int, agent: str, consultation: Consultation) -> bytes:
    _, seat, step = consultation.moment
    start = {"format": "turncoat-transcript", "version": 1, "game": game, "seed": seed}
    start |= {"seat": seat, "step": step, "agent": agent}
    return "".join(
        f"{json.dumps(start | call._asdict())}\n" for call in consultation.calls
    ).encode()
