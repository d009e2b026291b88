"""A page that shows what the robot sees, and teaches it gestures."""
