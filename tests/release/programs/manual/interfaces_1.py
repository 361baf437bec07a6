import gymnasium, turncoat

env = gymnasium.make("turncoat/DeadOfWinter-v0", role="traitor", others="expert")
observation, info = env.reset(seed=0)
observation, reward, ended, _, info = env.step(env.action_space.sample())
print(info["seat"], info["action_mask"].sum())
