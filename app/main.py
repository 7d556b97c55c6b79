"""What `panel serve app` runs for each visitor."""

from descentlab.page.lab import lab_for_request

lab_for_request().servable(title="Descent Lab", location=False)
