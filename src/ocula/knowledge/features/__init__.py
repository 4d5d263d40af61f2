"""Features by name: the evidence for what a material is."""
