"""PettingZoo's usual loop, with every seat of Dead of Winter played at random."""

import turncoat

env = turncoat.aec_env("dead-of-winter", players=3)
env.reset(seed=0)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(agent, "wins" if reward else "loses")
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(observation["action_mask"]))
