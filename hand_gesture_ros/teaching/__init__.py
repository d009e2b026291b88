"""Gestures that users add."""
