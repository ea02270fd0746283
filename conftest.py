pytest_plugins = ["pytester", "tests.rig"]
