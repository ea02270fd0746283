"""uiautomator2's server on the phone: starting it, calling it, and keeping it off the network."""
