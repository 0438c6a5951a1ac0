"""Which files and settings a project has, and which tool manages it."""
