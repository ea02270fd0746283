"""The pages of debuggable WebViews, read through Chromium's DevTools protocol."""
