"""Seat a language model among experts. A model is any function from a prompt to a reply.

    python examples/language_model.py dead-of-winter my_package.my_module:ask
    python examples/language_model.py dorasure --chat HuggingFaceTB/SmolLM2-135M-Instruct
    turncoat eval dorasure examples/language_model.py:SmolLM random --games 2

With no model named, a stand-in picks from the menu at random. The last two need `transformers`.
"""

import argparse
import functools
import pkgutil
import random
import re
from collections.abc import Callable

import turncoat
from turncoat.adapters.text import Completion, TextAgent, moves
from turncoat.evaluation import resolve


def stand_in(prompt: str) -> str:
    menu = re.findall(r"^\d+\. (.*)$", prompt.rpartition("# Your legal moves")[2], re.MULTILINE)
    return f"I have thought it over.\nMove: {random.Random(prompt).choice(menu)}"


class ChatModel:
    """A chat model from Hugging Face or a folder, which reads only what is new in each prompt.

    Args:
        reasoning: The tokens that it may spend before it answers. With none, its reply is begun for
            it with "Move:", without which a very small model often just copies the menu.
    """

    def __init__(self, name: str, reasoning: int = 0) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
        self.opening, self.length = "" if reasoning else "Move:", reasoning + 8
        self.cache, self.cached = None, []
        self.tokens_given = self.tokens_read = 0

    def __call__(self, prompt: str) -> str:
        chat = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, tokenize=False
        )
        given = self.tokenizer(chat + self.opening, add_special_tokens=False, return_tensors="pt")
        tokens = given.input_ids[0].tolist()
        most = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        if most and len(tokens) + self.length > most:
            raise ValueError(f"{len(tokens)} tokens are too many for this model; lower `recall`")

        # The cache keeps as much of the last prompt as starts this one: the rules, and old events.
        kept = 0
        while kept < min(len(self.cached), len(tokens) - 1) and self.cached[kept] == tokens[kept]:
            kept += 1
        if kept:
            self.cache.crop(kept - self.cache.get_seq_length())
            given["cache"] = self.cache
        self.cached = []
        output = self.model.generate(
            **given, max_new_tokens=self.length, do_sample=False, return_dict_in_generate=True
        )
        if can_be_cut(output.cache):
            self.cache, self.cached = output.cache, tokens
        self.tokens_given += len(tokens)
        self.tokens_read += len(tokens) - kept
        reply = self.tokenizer.decode(output.sequences[0, len(tokens) :], skip_special_tokens=True)
        return Completion.of(
            self.opening + reply, len(tokens), output.sequences.shape[1] - len(tokens)
        )


def can_be_cut(cache: object) -> bool:
    """A sliding window or a recurrent layer has forgotten how it stood after the prompt's start."""
    from transformers import DynamicCache, DynamicLayer

    return type(cache) is DynamicCache and {*map(type, cache.layers)} == {DynamicLayer}


load = functools.cache(ChatModel)


class SmolLM(TextAgent):
    """For `turncoat eval`, which makes an instance for each seat of each game."""

    def __init__(self) -> None:
        super().__init__(load("HuggingFaceTB/SmolLM2-135M-Instruct"), fallback="random")


def play(model: Callable[[str], str], name: str, seed: int = 0) -> None:
    def aloud(prompt: str) -> str:
        reply = model(prompt)
        print(f"The model says {reply!r}", flush=True)
        return reply

    game = turncoat.Game(name)
    player, expert = TextAgent(aloud, fallback="random"), resolve("expert", game)
    state = game.new(seed)
    while not state.done:
        view = state.view()
        action = (player if view.seat == 0 else expert).act(view)
        if view.seat == 0:
            print(f"  Seat 0: {moves(view)[action]}")
        state.step(action)
    print(state.text(0))
    result = "won" if state.rewards()[0] else "lost"
    print(f"The model {result} after {player.calls} calls; {player.unread} replies unread.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Seat a language model among experts.")
    parser.add_argument("game", nargs="?", default="dorasure")
    parser.add_argument("model", nargs="?", type=pkgutil.resolve_name, default=stand_in)
    parser.add_argument("--chat", metavar="NAME", help="a chat model's name or folder")
    parser.add_argument("--reasoning", type=int, default=0, metavar="TOKENS", help="for --chat")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chat = arguments.chat and ChatModel(arguments.chat, arguments.reasoning)
    play(chat or arguments.model, arguments.game, arguments.seed)
    if chat:
        print(f"It read {chat.tokens_read} of {chat.tokens_given} tokens; the rest were cached.")
