import turncoat

game = turncoat.Game("dead-of-winter", players=4)
state = game.new(seed=0)
while not state.done:
    imagined = state.resample(state.seat, seed=1)  # all that the seat cannot know is redealt
    state.step(imagined.legal_actions()[0])
print(state.rewards(), state.history(0)[-1])
