"""What `panel serve app` runs for each visitor."""

from descentlab.hosts.panel.served import served_page

served_page().servable(title="Descent Lab", location=False)
