"""Write as many small files as the argument says."""

import os
import sys

os.mkdir("out")
for number in range(int(sys.argv[1])):
    with open(f"out/{number}.txt", "w") as file:
        file.write(f"{number / 7}\n")
