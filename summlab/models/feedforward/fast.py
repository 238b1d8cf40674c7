"""The same values sooner, unless a method that this stands in for has been overridden."""

from torch.nn import functional as F

from summlab.kernels.softmax import word_log_probs
from summlab.models.batch import Batch
from summlab.models.feedforward.hints import HintedFeedForward
from summlab.models.protocol import Followed, unchanged
from summlab.search.interface import Memory, State
from summlab.text import START

_papers_step = unchanged(HintedFeedForward.step, HintedFeedForward.word_distribution)


class FeedForward(HintedFeedForward):
    """Rush et al.'s model. Its equations, which a subclass may override one by one, are in `paper.py`."""

    def follow(self, batch: Batch, memory: Memory, state: State) -> Followed:
        """All steps at once, as nothing recurs; and only the target word's probability is worked out."""
        if "attended" in memory or not _papers_step(self):
            return super().follow(batch, memory, state)
        size, mask = self.settings.context, batch.target_mask
        contexts = F.pad(batch.previous, (size - 1, 0), value=START).unfold(1, size, 1)
        features, attention = self.output_features(memory, contexts)
        scored = word_log_probs(
            *self._output_layer(features[mask]), self.bias, self._known(batch.target)[mask]
        )
        log_probs = scored.float().new_zeros(mask.shape).masked_scatter(mask, scored.float())
        return Followed(
            log_probs + self._target_shares(batch, memory, attention) if self.copies else log_probs, attention
        )
