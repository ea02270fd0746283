"""A run of many tests on many devices. `replay run` and the pytest plugin are its front ends."""
