"""The API. Each route only passes its arguments on."""
