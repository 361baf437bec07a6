import gymnasium, turncoat

envs = gymnasium.make_vec("turncoat/Dorasure-v0", num_envs=1024, threads=2)
observations, info = envs.reset(seed=0)
observations, rewards, ended, _, info = envs.step(envs.action_space.sample())
