"""The operator's shoulders, elbows and wrists."""
