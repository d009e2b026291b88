"""Fitting models, to users' recordings or to the simulator."""
