"""What is being asked, and so which rubric a request gets."""

from loop.brief.routing import for_request, history_without, route, without_rubric
from loop.brief.wording import is_pleasantry

__all__ = ["for_request", "history_without", "is_pleasantry", "route", "without_rubric"]
