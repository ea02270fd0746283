"""A scripted phone that holds several builds of its app."""

from replay.device import actions
from tests.record.notes import Notes


class Phone(Notes):
    """Every package is installed, in one version."""

    version = "1.9"

    def shell(self, words):
        return f"Packages:\n    versionName={self.version}\n"

    def stream(self, words):
        raise NotImplementedError

    def _carry_out(self, action):
        if isinstance(action, actions.Launch):
            self.package = action.package
        super()._carry_out(action)

    @property
    def launched(self):
        return [action.package for action in self.performed if isinstance(action, actions.Launch)]
