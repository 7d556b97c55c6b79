"""The address that a class opens, as a QR code on the page."""

from functools import cache

import segno

from descentlab.session.parts.markup import render


@cache
def join_html(url: str) -> str:
    return render("regions/join", url=url, code=segno.make_qr(url).png_data_uri(scale=8))
