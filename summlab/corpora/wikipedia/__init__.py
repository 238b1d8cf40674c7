"""Wikipedia pairs: an English first paragraph, and the first sentence of its Simple English twin."""

from summlab.corpora.wikipedia.api import scrape_api
from summlab.corpora.wikipedia.dumps import scrape_dumps
from summlab.corpora.wikipedia.wikitext import first_paragraph

__all__ = ["first_paragraph", "scrape_api", "scrape_dumps"]
