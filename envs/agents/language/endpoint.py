"""`llm:MODEL`: a model behind an OpenAI-compatible endpoint."""

import os
from typing import Annotated, Any, Literal

from pydantic import Field

from turncoat.agents.language.agent import MOST_THREADS
from turncoat.agents.language.calls import ModelUnavailable
from turncoat.agents.language.prompts import RECENT_EVENTS
from turncoat.agents.language.transcripts import Completion
from turncoat.errors import InputError
from turncoat.files.schema import Schema, tidy, validate

CUT_OFF = "… (cut off)"
"""Ends a reply that met its token limit, so that "Move: 1" is not read where 12 was meant."""

_SENT = {"temperature", "max_tokens", "max_completion_tokens", "reasoning_effort", "seed"}
_SHORTEST_KEY = 8
"""A shorter one is a stand-in such as "none", and hiding it would mangle replies."""


class ModelSettings(Schema):
    """What may follow `llm:MODEL`, as in `llm:MODEL,delegate=veteran,temperature=0`."""

    delegate: str | None = None
    fallback: str = "random"
    tries: Annotated[int, Field(ge=1, le=100)] = 3
    recall: Annotated[int, Field(ge=0)] | Literal["all"] = RECENT_EVENTS
    threads: Annotated[int, Field(ge=1, le=MOST_THREADS)] = 8
    retries: Annotated[int, Field(ge=0, le=100)] = 4
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 600
    temperature: Annotated[float, Field(ge=0)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    max_completion_tokens: Annotated[int, Field(ge=1)] | None = None
    reasoning_effort: str | None = None
    seed: int | None = None


def parse_model(text: str) -> tuple[str, ModelSettings]:
    """The model's name and its settings, from what follows `llm:`."""
    model, *words = (word.strip() for word in text.split(","))
    if not model:
        raise InputError("name the model too, as in llm:MODEL")
    given: dict[str, str] = {}
    for key, _, value in (word.partition("=") for word in words):
        if not value.strip() or (key := tidy(key).replace("-", "_")) in given:
            raise InputError(f"llm:{model}: give each setting once, as KEY=VALUE (found {key!r})")
        given[key] = value.strip()
    return model, validate(ModelSettings, given, f"llm:{model}")


def _cause(error: Exception) -> str:
    """The client's own message may leave out what the server said."""
    if (response := getattr(error, "response", None)) is not None:
        return f"status {response.status_code}, {response.text}"
    return f"{error} {error.__cause__ or ''}"


class Endpoint:
    """A function from a prompt to a reply. The client finds the address and the key itself."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        import openai

        key, address = os.environ.get("OPENAI_API_KEY", ""), os.environ.get("OPENAI_BASE_URL")
        if not (key.strip() or address):
            raise InputError(
                f"llm:{model} needs OPENAI_BASE_URL, such as http://127.0.0.1:8000/v1 for a local "
                "server, or OPENAI_API_KEY"
            )
        if not (key.isascii() and key.strip().isprintable()):
            raise InputError("OPENAI_API_KEY holds a character that no key has; set it again")
        self._model, self._settings = model, settings
        try:
            self._client = openai.OpenAI(
                api_key=key.strip() or "none",
                max_retries=settings.retries,
                timeout=settings.timeout,
            )
        except Exception:
            raise InputError(
                "OPENAI_BASE_URL should be an address such as http://HOST/v1"
            ) from None

    def __call__(self, prompt: str) -> Completion:
        try:
            return self._completion(
                self._client.chat.completions.create(
                    model=self._model,
                    messages=[{"role": "user", "content": str(prompt)}],
                    **self._settings.model_dump(include=_SENT, exclude_none=True),
                )
            )
        except Exception as error:
            cause = " ".join(_cause(error).split())
        place = self._client.base_url.copy_with(userinfo=b"", query=None)
        raise ModelUnavailable(self._hidden(f"llm:{self._model} at {place} failed: {cause}")[:600])

    def _completion(self, response: Any) -> Completion:
        if not getattr(response, "choices", None):
            raise ValueError(f"it sent no chat completion, but {self._hidden(repr(response)):.200}")
        choice, usage = response.choices[0], response.usage
        text = (choice.message.content or "") + CUT_OFF * (choice.finish_reason == "length")
        extra = choice.message.model_extra or {}
        if thought := extra.get("reasoning_content") or extra.get("reasoning"):
            text = f"<think>{thought}</think>\n{text}"
        tokens = (
            int(getattr(usage, name, 0) or 0) for name in ("prompt_tokens", "completion_tokens")
        )
        return Completion.of(self._hidden(text), *tokens)

    def _hidden(self, text: str) -> str:
        """Servers quote a key that they refuse."""
        key = self._client.api_key
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else text

    def __reduce__(self) -> tuple[Any, ...]:
        return Endpoint, (self._model, self._settings)
