"""Stock MaskablePPO. Measure the result with `turncoat eval dorasure sb3:dorasure.zip`."""

from sb3_contrib import MaskablePPO

import turncoat

env = turncoat.sb3_vec_env("dorasure", num_envs=64)
model = MaskablePPO("MlpPolicy", env, n_steps=128, batch_size=1024, n_epochs=2, gamma=1.0)
model.learn(30_000)
model.save("dorasure.zip")
