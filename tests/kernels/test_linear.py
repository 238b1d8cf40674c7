"""Linear layers for inference."""
