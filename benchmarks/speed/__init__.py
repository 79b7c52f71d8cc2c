"""One benchmark of every feature's speed."""
