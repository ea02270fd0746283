"""A phone behind an Appium server, a Selenium Grid or a cloud. Only `session` needs the `appium` extra."""
