"""Charts, drawn at any width."""
