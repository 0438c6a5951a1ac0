"""Judge an environment against what a project declares and uses. No I/O."""
