"""Remakes the shipped models from the simulator: `python -m training`."""
