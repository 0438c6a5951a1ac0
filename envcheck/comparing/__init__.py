"""Compare what a program computed in two environments, and find the package that makes the difference."""
