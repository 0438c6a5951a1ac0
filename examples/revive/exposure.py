"""The area under a curve of concentrations, written for numpy and scipy as they were in 2019."""

import numpy as np
from scipy.integrate import simps

hours = np.array([0, 1, 2, 4, 8], dtype=np.float)
print(f"exposure {simps([0, 9.1, 7.4, 4.2, 1.3], hours):.2f}")
