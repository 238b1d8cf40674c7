"""Frozen encoders that give a whole sentence one vector."""

from summlab.embeddings.sentences.loading import load_sentence_encoder

__all__ = ["load_sentence_encoder"]
