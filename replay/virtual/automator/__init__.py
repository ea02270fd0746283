"""The on-device uiautomator2 server."""
