"""A hand as a vector of numbers."""
