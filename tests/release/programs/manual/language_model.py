import turncoat
from turncoat.adapters.text import TextAgent, ThreadedTextAgent, parse, prompt
from turncoat.evaluation import evaluate, print_results


def ask(question: str) -> str:  # Call your model here.
    return "The first looks fine.\nMove: 1"


state = turncoat.Game("dorasure").new(seed=0)
print(prompt(state.view()))
state.step(parse("I think... Move: 1", state.view()))
state.step(TextAgent(ask).act(state.view()))

print_results(evaluate("dorasure", ThreadedTextAgent(ask, threads=8), games=4))
