import gymnasium, turncoat

env = gymnasium.make("turncoat/DeadOfWinter-v1", role="traitor", others="expert")
observation, info = env.reset(seed=0)
observation, reward, ended, _, info = env.step(env.action_space.sample())
print(info["seat"], info["action_mask"].sum())

import gymnasium, turncoat

others = {"loyal": turncoat.Pool({"expert": 2, "greedy": 1}), "traitor": "expert"}
env = gymnasium.make("turncoat/DeadOfWinter-v1", role="loyal", others=others)
env.reset(seed=0)

import gymnasium, turncoat

envs = gymnasium.make_vec("turncoat/Dorasure-v0", num_envs=1024, threads=2)
observations, info = envs.reset(seed=0)
observations, rewards, ended, _, info = envs.step(envs.action_space.sample())
envs.close()

import gymnasium, turncoat

envs = gymnasium.make_vec(
    "turncoat/DeadOfWinter-v1", num_envs=8, seat="all", extras=["state", "roles", "events"]
)
_, info = envs.reset(seed=0)
betrays = info["state"][:, envs.game.state_fields["seats[0].betrayer"].slice]
news = info["events"][0, : info["event_count"][0]]

import turncoat

game = turncoat.Game("dead-of-winter", players=4)
state = game.new(seed=0)
while not state.done:
    imagined = state.resample(state.seat, seed=1)  # all that the seat cannot know is redealt
    state.step(imagined.legal_actions()[0])
print(state.rewards(), state.history(0)[-1])

import turncoat

view = turncoat.Game("dead-of-winter").new(seed=0).view()
kinds = view.game.observation_fields["question.kind"].labels
print(kinds[view.field("question.kind").argmax()], view.field("colony.morale"), view.history[-1])
