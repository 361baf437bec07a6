import turncoat
from turncoat.adapters.text import TextAgent, parse, prompt

state = turncoat.Game("dorasure").new(seed=0)
print(prompt(state.view()))
state.step(parse("I think... Move: 1", state.view()))
state.step(TextAgent(lambda text: "1").act(state.view()))
