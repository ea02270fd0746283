"""Readers of a run's events: the terminal, HTML and Allure."""
