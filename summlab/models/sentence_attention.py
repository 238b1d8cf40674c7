"""The feed-forward paper's refined extension (section 7.2): write words, and attend over sentences."""

from dataclasses import dataclass

from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.embeddings.sentences.loading import SHIPPED, settled
from summlab.models.batch import Batch
from summlab.models.feedforward import FeedForward, FeedForwardSettings
from summlab.models.sentence_vectors import SentenceVectors
from summlab.text import Vocabulary


@dataclass(frozen=True)
class SentenceAttentionSettings(FeedForwardSettings):
    sentence_encoder: str = SHIPPED

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "sentence_encoder", settled(self.sentence_encoder))
        if self.copy_unknown:
            raise SummlabError("This model sees no source words to copy; set copy_unknown=false.")
        if self.phrases:
            raise SummlabError("Phrases would change what the sentence encoder reads; set phrases=0.")
        if self.encoder == "none":
            raise SummlabError("With encoder=none no sentence is read; use a feedforward preset for that.")


class SentenceAttention(FeedForward):
    """Rush's model, with sentence vectors in the place of the article's word embeddings."""

    def __init__(self, settings: SentenceAttentionSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.codec.unit = "sentence"
        self.sentences = SentenceVectors(settings.sentence_encoder, settings.embedding)
        if settings.tied:  # a sentence's vector does not start out as any word's, so favour none by it
            self.output.weight.detach()[:, settings.hidden :] *= 0.1
        if len(self.tables) > 1:
            self.tables[1].requires_grad_(False)  # F, which nothing reads here

    def embed_source(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.sentences(batch.examples)
