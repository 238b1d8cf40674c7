"""Enough English grammar to cut a sentence. It reads lower-cased tokens, so raw and tokenised text agree."""
