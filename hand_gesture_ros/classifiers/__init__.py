"""From a vector to a label."""
