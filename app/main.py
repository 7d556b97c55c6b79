"""What `panel serve app` runs for each visitor."""

from descentlab.hosts.panel.lab import ServedLab

ServedLab().servable(title="Descent Lab", location=False)
