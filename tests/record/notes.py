"""A scripted app of two pages, for tests of a recording that need no pixels and no finger."""

from replay.device import actions
from replay.evidence.search.locate import locate
from replay.record.session import RecordingSession
from replay.scenario.load import parse_target
from tests.playback.scripted import APP, Control, ScriptedDevice, field, label


class Notes(ScriptedDevice):
    """Each launch starts afresh. A test may change the `offers` of the second page between runs."""

    def __init__(self):
        super().__init__()
        self.offers = ["milk", "eggs"]
        self.tip = "Try folders"
        self._first_page()

    def _first_page(self):
        self.notes = []
        fields = [field("search"), field("email"), field("password", password=True)]
        self.show(label("Welcome", "title"), Control("Open notes", "open", on_tap=self._second_page), *fields)

    def _second_page(self):
        add = [Control(f"Add {name}", name, on_tap=lambda name=name: self._add(name)) for name in self.offers]
        wipe = self.leads_to("Delete all", label("All notes are gone", "title"), id="wipe")
        listed = [label(f"Remember {name}") for name in self.notes]
        self.show(label("Your notes", "title"), label(self.tip, "tip"), *add, wipe, *listed)

    def _add(self, name):
        self.notes.append(name)
        self._second_page()

    def _carry_out(self, action):
        if isinstance(action, actions.Launch):
            self._first_page()
        elif isinstance(action, actions.Tap):
            touched = self._at(action.point)
            for control in self.controls:
                control.focused = control is touched and control.kind == "EditText"
        super()._carry_out(action)

    def centre_of(self, id):
        return self._box(next(control for control in self.controls if control.id == id)).centre


def start(settings, *taps, device=None):
    session = RecordingSession.start(device or Notes(), settings, settings.scenarios / "flow.yaml", APP)
    for selector in taps:
        tap(session, selector)
    return session


def tap(session, selector):
    screen = session.look()
    return session.act(actions.Tap(locate(parse_target(selector), screen).point), screen)
