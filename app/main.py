"""What `panel serve app` runs for each visitor."""

import panel as pn

from descentlab.hosts.panel.served import serve_page

assert pn.state.curdoc
serve_page(pn.state.curdoc)
