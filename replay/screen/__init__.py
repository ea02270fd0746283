"""One moment of a device's display: its UI tree, its windows and its pixels."""

from replay.screen.geometry import Point, Rect
from replay.screen.node import Node
from replay.screen.screen import Screen, Window

__all__ = ["Node", "Point", "Rect", "Screen", "Window"]
