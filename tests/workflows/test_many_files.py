"""The work of a comparison grows no faster than the number of written files. Calls are counted, and not seconds."""

import shutil

from support.running import BIN

PROGRAM = """
import os, sys
os.mkdir("out")
for number in range(int(sys.argv[1])):
    with open("out/%d.txt" % number, "w") as file:
        file.write(repr((number + 0.1) * float(os.environ["FACTOR"])))
"""
COUNTED = """
import cProfile, sys
import envcheck
profile = cProfile.Profile()
assert profile.runcall(envcheck.compare, *sys.argv[1:]).ok
print(sum(entry.callcount for entry in profile.getstats()))
"""


def calls_to_compare(user, python, files):
    records = {f"../{files}-exact.json": "1", f"../{files}-near.json": "1.0000000000001"}
    for record, factor in records.items():
        words = ["--python", python, "--record", record, "--", "python", "main.py", files]
        user.text("run", *words, env={"FACTOR": factor}, check=True)
        shutil.rmtree(user.folder / "out")
    return int(user.run(BIN / "python", "-c", COUNTED, *records, check=True).out)


def test_ten_times_the_files_cost_at_most_twelve_times_the_calls(user, stack):
    python = stack("python=3.12")
    user.write("main.py", PROGRAM)
    assert calls_to_compare(user, python, 3000) <= 12 * calls_to_compare(user, python, 300)
