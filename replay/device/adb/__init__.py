"""The way to a phone over adb: the server, the link to one device, and what both answer."""
