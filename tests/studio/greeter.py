"""The notes app, with a second page that repeats the address which was typed, and shows a code."""

from tests.playback.scripted import field, label
from tests.record.notes import Notes


class Greeter(Notes):
    def __init__(self):
        super().__init__()
        self.greeted = []

    def _second_page(self):
        address = next((control.text for control in self.controls if control.id == "email"), "")
        super()._second_page()
        if address:
            self.greeted.append(address)
            self.controls += [label(f"Hello {address}", "hello"), label("Otter", "code"), field("answer")]
