"""Clients of models: language, vision and embeddings."""
