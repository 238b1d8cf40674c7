"""Frozen encoders that give every token several layers of vectors, and a disk cache of those vectors."""

from summlab.embeddings.bilm import BiLM
from summlab.embeddings.cache import FeatureCache
from summlab.embeddings.embedder import Embedder
from summlab.embeddings.loading import load_embedder
from summlab.embeddings.options import BiLMOptions

__all__ = ["BiLM", "BiLMOptions", "Embedder", "FeatureCache", "load_embedder"]
