"""What a game costs a language model: `python -m docs.figures.prompts`.

It needs `transformers`, and fetches SmolLM2's tokenizer.
"""

from statistics import fmean

from transformers import AutoTokenizer

import turncoat
from docs.tables._markdown import markdown
from turncoat.evaluation import resolve

GAMES = 20


def prompts_of(delegate: str | None) -> list[str]:
    """Without a delegate, `veteran` answers for the model. With one, the first line is taken."""
    env = turncoat.text_env("dead-of-winter", role="traitor", others="veteran", delegate=delegate)
    veteran, prompts = resolve("veteran", env.game), []
    for seed in range(GAMES):
        (prompt, _), ended = env.reset(seed=seed), False
        while not ended:
            prompts.append(prompt)
            view = env.game_state.view()
            place = 0 if delegate else view.legal_actions.index(veteran.act(view))
            prompt, _, ended, _, _ = env.step(f"Move: {place + 1}")
    return prompts


if __name__ == "__main__":
    tokenizer, rows = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct"), []
    for name, delegate in (("Every decision", None), ("With `delegate=veteran`", "veteran")):
        sizes = [len(tokenizer.encode(prompt)) for prompt in prompts_of(delegate)]
        figures = len(sizes) / GAMES, round(fmean(sizes), -2), round(sum(sizes) / GAMES, -3)
        rows.append([name, *(f"{figure:,.0f}" for figure in figures)])
    print(markdown(["The betrayer's seat", "Calls", "Tokens in a prompt", "In a game"], rows))
