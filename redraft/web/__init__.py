"""The web as a loop is given it: a reader of pages, and search engines."""

from redraft.web.pages import Pages, is_behind_a_proxy
from redraft.web.search import SearXNG, Tavily

__all__ = ["Pages", "SearXNG", "Tavily", "is_behind_a_proxy"]
