"""Autonomous exploration: observe, plan, act, evaluate."""
