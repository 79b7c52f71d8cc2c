"""Builds the heads that ship for listening: `python -m synth.training.heads --help`."""
