"""The back end for a phone behind adb: reading its screen, and sending it input."""
