"""Load the fault entries and the history of APIs, and compare versions with their ranges."""
