"""Look at an environment and run code in it. What is seen goes into one `Observation`."""
