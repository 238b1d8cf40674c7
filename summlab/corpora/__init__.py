"""Articles and their summaries, from the files that people really have."""

from summlab.corpora.columns import as_number
from summlab.corpora.corpus import Corpus
from summlab.corpora.loading import CorpusSource, load_corpus, read_rows
from summlab.corpora.marks import split_name
from summlab.corpora.tables import read_table

__all__ = ["Corpus", "CorpusSource", "as_number", "load_corpus", "read_rows", "read_table", "split_name"]
