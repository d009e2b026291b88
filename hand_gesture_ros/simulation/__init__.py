"""Simulated hands, people, rooms and depth cameras."""
