"""Questions about many runs. Importing this registers the actions."""
