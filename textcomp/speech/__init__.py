"""Real recognisers and synthetic voices: audio, noise, model downloads and cached trials."""
