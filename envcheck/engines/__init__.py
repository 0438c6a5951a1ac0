"""rattler, uv and pip-tools: solve requirements, and install packages."""
