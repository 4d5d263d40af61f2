"""A scene's surfaces and data as files for other programs."""
