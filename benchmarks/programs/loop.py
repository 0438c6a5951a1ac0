"""The worst case for following lines: a long loop of plain Python."""

state = 0.3
total = 0.0
for _ in range(3_000_000):
    state = 3.5 * state * (1 - state)
    total += state
print(total)
