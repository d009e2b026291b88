"""Depth frames, camera geometry, and the devices and files that frames come from."""
