# The saved projects are data for test_formats.py, not tests of their own.
collect_ignore_glob = ["[0-9]*"]
