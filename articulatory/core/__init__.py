"""The vocabulary that everything else shares. It imports nothing else of the project."""
