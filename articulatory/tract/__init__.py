"""The moving vocal tract: its channels, and the constrictions that they make."""
