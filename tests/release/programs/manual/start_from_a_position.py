import gymnasium, turncoat

state = turncoat.Game("dead-of-winter").new(seed=0)
while state.view().field("colony.round") == 0:  # the draft
    state.step(state.legal_actions()[0])

me = state.seat
last_stand = state.edited(morale=1, rounds_left=1, betrayer=me, hands={me: ["fuel", "fuel"]})

env = gymnasium.make("turncoat/DeadOfWinter-v1", role="traitor")
observation, info = env.reset(options={"state": last_stand})
assert info["seat"] == me
