"""The contrast of an 8-bit image. NumPy 2 changed the type of a sum of its scalars and Python's."""

import numpy as np

image = np.array([[30, 120], [200, 250]], dtype=np.uint8)
ceiling = image.max() + 20
print(f"contrast {image.std() / ceiling:.3f}")
