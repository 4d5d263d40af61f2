"""Integrals over surfaces and volumes, and the level at which vortices show."""
