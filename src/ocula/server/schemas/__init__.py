"""What the API takes and gives. The browser's types are generated from these."""
