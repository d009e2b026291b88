"""Which postures spell."""

BUILT_IN_DELETE = "thumb_down"
DELETES = (BUILT_IN_DELETE, "delete")


def is_letter(label: str) -> bool:
    """Digits count, and so does any script."""
    return len(label) == 1 and label.isalnum()
