"""Who and where: finding hands in a frame and following them."""
