"""Android beyond the screen: apps, permissions and settings, each change with its undoing."""
