"""A page's session, without a browser."""

from descentlab.session.session import Session


def opened(link):
    session = Session()
    session.open(link)
    assert not session.problems
    session.record()
    return session
