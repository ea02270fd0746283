"""From the text that `getevent` prints to gestures. Nothing here knows of screens or steps."""
