"""Find the cause of a failure in its log."""
