"""The way from the server's root to the page."""

from typing import Any

from panel.io.server import RootHandler
from tornado.web import RequestHandler


def keep_settings_on_redirect() -> None:
    """Panel sends `/?surface=trough` to a bare `/app`, and `panel serve` lets an app add no route of its own."""
    RootHandler.redirect = _redirect  # type: ignore[method-assign]


def _redirect(self: RequestHandler, url: str, *arguments: Any, **options: Any) -> None:
    if "?" not in url:  # the way to a login already holds the whole address
        path, query = self.request.path, self.request.query
        if not path.endswith("/"):  # from /lab, "./app" would leave the prefix
            url = f"./{path.rpartition('/')[2]}/{url}"
        if query:
            url = f"{url}?{query}"
    RequestHandler.redirect(self, url, *arguments, **options)
