"""Training a voice's vocoder through its own synthesis, against the recorded waveforms."""
