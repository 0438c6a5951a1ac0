"""Find what a project's own code imports and calls. The code is parsed, never run."""
