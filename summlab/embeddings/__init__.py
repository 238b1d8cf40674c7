"""Frozen encoders that give every token several layers of vectors, and a disk cache of those vectors."""

from summlab.embeddings.bilm import BiLM
from summlab.embeddings.cache import FeatureCache
from summlab.embeddings.elmo_files import BiLMOptions
from summlab.embeddings.embedder import Embedder
from summlab.embeddings.loading import load_embedder

__all__ = ["BiLM", "BiLMOptions", "Embedder", "FeatureCache", "load_embedder"]
