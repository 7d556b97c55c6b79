"""What `panel serve app` runs for each visitor."""

from descentlab.page.lab import ServedLab

ServedLab().servable(title="Descent Lab", location=False)
