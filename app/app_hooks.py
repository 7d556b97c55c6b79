"""What `panel serve app` runs once, before the first visitor."""

from typing import Any

from descentlab.hosts.panel.redirect import keep_settings_on_redirect

keep_settings_on_redirect()


def process_request(request: Any) -> dict[str, Any]:
    """Replaces what Bokeh would copy into the page's token, where any script could read even an HttpOnly cookie."""
    return {"cookies": {}, "headers": {}}
