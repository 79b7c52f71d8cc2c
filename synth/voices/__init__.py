"""Voices: text in; audio and its timeline out."""
