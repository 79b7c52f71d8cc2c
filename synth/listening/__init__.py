"""The tongue from a recording: by its text or labels, or from the sound alone."""
