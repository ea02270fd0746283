"""An app made of real captures. It moves on to the next only when a touch lands in the right box."""

from collections.abc import Sequence
from pathlib import Path

from lxml import etree
from PIL import Image

from replay.virtual.android.apps import App
from replay.virtual.android.core import SYSTEM_UI
from replay.virtual.android.system import System
from replay.virtual.profiles import PanelSpec, Profile
from replay.virtual.ui.view import NOWHERE, Box, Node, View, Window

REACTION = 0.1


def tape_profile(picture: Path, density: int | None) -> Profile:
    with Image.open(picture) as image:
        size = image.size
    usual = 320 if min(size) < 900 else 420 if min(size) < 1200 else 560  # a capture does not say
    return Profile("tape", size, density or usual, 33, PanelSpec("touchscreen"))


class Tape(App):
    activity = ".MainActivity"
    label = "Tape"
    built_in = False

    def __init__(
        self, system: System, captures: Sequence[tuple[Path, Path]], boxes: Sequence[Sequence[int]], package: str
    ) -> None:
        super().__init__(system)
        self.package = package
        parser = etree.XMLParser(resolve_entities=False)
        self._trees = [etree.fromstring(Path(tree).read_bytes(), parser) for tree, _ in captures]
        self._pictures = [Path(picture) for _, picture in captures]
        self._boxes = [Box(*box) for box in boxes]
        self.create()

    def create(self) -> None:
        super().create()
        self._seek(0)

    def _seek(self, position: int) -> None:
        self.position, self.page = position, f"capture-{position}"

    def _advance(self) -> None:
        here = self.position
        self.system.after(REACTION, lambda: self._seek(here + 1) if self.position == here else None)

    def windows(self) -> list[Window]:
        screen = self.system.config.screen
        root = View(name="outside", trap=True, box=screen, visible=screen)
        if self.position < len(self._boxes):
            box = self._boxes[self.position]
            root.children = [View(name=f"box-{self.position}", tap=self._advance, box=box, visible=box)]
        own: list[Node] = []
        windows = [Window(self.title, self.package, root, nodes=own, picture=self._pictures[self.position])]
        for node in map(_node, self._trees[self.position].iterfind("node")):
            package = node.attributes.get("package", "")
            if "inputmethod" in package:
                title, kind = "InputMethod", "INPUT_METHOD"
            elif package == SYSTEM_UI and node.box.height < screen.height / 8:
                title, kind = ("NavigationBar0", "NAVIGATION_BAR") if node.box.top else ("StatusBar", "STATUS_BAR")
            else:
                own.append(node)
                continue
            surface = View(name="outside", trap=True, box=node.box, visible=node.box)
            windows.append(Window(title, package, surface, kind, focusable=False, nodes=[node]))
        return windows


def _node(element: etree._Element) -> Node:
    attributes = {str(name): str(value) for name, value in element.attrib.items()}
    numbers = attributes.get("bounds", "").replace("][", ",").strip("[]").split(",")
    box = Box(*map(int, numbers)) if len(numbers) == 4 else NOWHERE
    return Node(attributes, box, [_node(child) for child in element.iterfind("node")])
