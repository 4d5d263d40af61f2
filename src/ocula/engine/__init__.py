"""Applies actions: checks them, keeps what they did, and takes turns back."""
