"""From gestures to safe commands."""
