"""The simulated operating system: windows, input and the built-in apps."""
