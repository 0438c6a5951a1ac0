"""Let heat spread over a plate, and look at its spectrum."""

import numpy as np

plate = np.random.default_rng(0).uniform(size=(800, 800))
for step in range(400):
    around = np.roll(plate, 1, 0) + np.roll(plate, -1, 0) + np.roll(plate, 1, 1) + np.roll(plate, -1, 1)
    plate += 0.2 * (around - 4 * plate)
    if step % 20 == 0:
        power = np.abs(np.fft.rfft2(plate)) ** 2
print(round(float(power.sum())), round(float(plate.std()), 8))
