import gymnasium, turncoat

env = gymnasium.make("turncoat/DeadOfWinter-v1", role="traitor", others="veteran")
observation, info = env.reset(seed=0)
observation, reward, ended, _, info = env.step(env.action_space.sample())
