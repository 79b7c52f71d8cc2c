"""Scoring voices and motion against recordings."""
