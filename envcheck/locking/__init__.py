"""Search for a known-good stack, prove it, and write its lock."""
