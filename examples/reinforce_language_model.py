"""Train a chat model on `text_env` by REINFORCE, with one update after each game.

    python examples/reinforce_language_model.py HuggingFaceTB/SmolLM2-135M-Instruct --rounds 1

It needs `transformers`. The model plays the betrayer beside a delegate, and answers with a number.
"""

import argparse
from collections.abc import Iterator

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import turncoat

OPENING, MOST_TOKENS = "Move: ", 3


class Learner:
    """A chat model, of which only the last `layers` blocks learn."""

    def __init__(self, name: str, layers: int = 2, rate: float = 1e-5) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
        self.model.requires_grad_(False)
        self.weights = list(self.model.get_decoder().layers[-layers:].requires_grad_().parameters())
        self.optimizer = torch.optim.Adam(self.weights, rate)

    def reply(self, prompt: str) -> str:
        """Sample a reply, and add the gradient of its log-probability to the game's."""
        chat = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, tokenize=False
        )
        tokens = self.tokenizer(chat + OPENING, add_special_tokens=False, return_tensors="pt")
        given, cache, number, chances = tokens.input_ids, None, "", []
        for _ in range(MOST_TOKENS):
            with torch.autocast("cpu", torch.bfloat16):
                output = self.model(given, cache=cache, logits_to_keep=1, use_cache=True)
            policy = torch.distributions.Categorical(logits=output.logits[0].float())
            given, cache = policy.sample()[None], output.cache
            chances.append(policy.log_prob(given[0]))
            if not (digit := self.tokenizer.decode(given[0]).strip()).isdigit():
                break
            number += digit
        torch.cat(chances).sum().backward()
        return OPENING + number

    def learn(self, advantage: float) -> float:
        """Step towards the game's replies, or away from them. Gives the gradient's norm."""
        for weight in self.weights:
            weight.grad *= -advantage
        norm = torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(norm)


def train(learner: Learner, env, games: int) -> Iterator[dict]:
    """The baseline is the running mean of the rewards."""
    baseline = 0.5
    for seed in range(games):
        (prompt, info), ended = env.reset(seed=seed), False
        while not ended:
            prompt, reward, ended, _, info = env.step(learner.reply(prompt))
        norm = learner.learn(reward - baseline)
        baseline += 0.1 * (reward - baseline)
        yield {"game": seed, "reward": reward, **info["usage"], "gradient": round(norm, 2)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a chat model as the betrayer.")
    parser.add_argument("model", help="a chat model's name or folder")
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=6, help="the length of a game")
    parser.add_argument("--save", metavar="DIR", help="write the trained model there")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    learner = Learner(arguments.model)
    pack = {"objectives": {"we-need-more-samples": {"normal": {"rounds": arguments.rounds}}}}
    game = turncoat.Game("dead-of-winter", pack)
    env = turncoat.text_env(game, role="traitor", others="veteran", delegate="veteran")
    for update in train(learner, env, arguments.games):
        print(update, flush=True)
    if arguments.save:
        learner.model.save_pretrained(arguments.save)
        learner.tokenizer.save_pretrained(arguments.save)
