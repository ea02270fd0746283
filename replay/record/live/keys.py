"""What a touch on the soft keyboard, or a key of a real one, does to a field."""

import re
from dataclasses import dataclass, field
from typing import Literal

from replay.evidence.controls import shown_boxes
from replay.evidence.system import is_keyboard
from replay.record.fields import field_at, focused_field
from replay.record.intents import navigation_key
from replay.record.touch.gestures import Gesture
from replay.screen import Node, Point, Rect, Screen

UNKNOWN = "\ufffd"

_ACTION = re.compile(
    "enter|return|done|go|next|search|send|previous|fertig|los|weiter|suchen|senden|eingabe|ok|suivant|rechercher"
    "|envoyer|entrée|listo|ir|siguiente|buscar|enviar|intro|готово|далее|поиск|отправить|ввод|完成|前往|下一[个项步]"
    "|搜索|发送|回车|完了|実行|次へ|検索|送信|완료|이동|다음|검색|보내기"
)
_ACTION_ID = re.compile("ime_action|enter|action_key")
_ERASE = re.compile(r"delete|backspace|_del\b|löschen|supprimer|borrar|eliminar|удалить|删除|削除|삭제")
_MODE = re.compile(r"shift|caps|symbol|letter|switch|number|emoji|language|123|abc|umschalt|majuscule|mayús")
_SPACE = re.compile(r"space|leer|espace|espacio|пробел|空格|スペース|스페이스")
_EDITING_KEYS = ("backspace", "delete", "left", "right", "tab")
# Where keyboards put the action key, as shares of their width and height.
_CORNER = 0.18, 0.35


@dataclass(frozen=True)
class Key:
    kind: Literal["character", "erase", "mode", "action", "corner"]
    """A "corner" key lies where the action key does, and nothing says whether it is that."""
    text: str = field(default=UNKNOWN, repr=False)
    label: str = ""


def hardware_key(gesture: Gesture, screen: Screen) -> Key | None:
    if focused_field(screen) is None:
        return None
    if gesture.key == "enter":
        return Key("action")
    if gesture.text:
        return Key("character", gesture.text)
    if gesture.key in _EDITING_KEYS:
        return Key("erase" if gesture.key == "backspace" else "mode")
    return None


def soft_key(screen: Screen, point: Point) -> Key | None:
    """The key of the soft keyboard at the point; None where the touch is no part of typing."""
    if _is_on_text_menu(screen, point):
        return Key("character")
    area = screen.keyboard
    if area is None or not area.holds(point) or navigation_key(screen, point):
        return None
    boxes = shown_boxes(screen)
    keys = [node for node in boxes if (node.desc or node.text) and is_keyboard(node, screen)]
    node = min((key for key in keys if boxes[key].holds(point)), key=lambda key: boxes[key].area, default=None)
    label = (node.desc or node.text) if node else ""
    if len(label) == 1:
        return Key("character", label)
    name = f"{node.id} {label}".casefold() if node else ""
    if _ERASE.search(name):
        return Key("erase")
    # The strip of suggestions may offer the very words that name action keys.
    is_low = point[1] > area.top + area.height // 4
    if node and is_low and (_ACTION_ID.search(node.id) or _ACTION.fullmatch(label.casefold())):
        return Key("action", label=label)
    if _SPACE.search(name) and is_low:
        return Key("character", " ")
    if _MODE.search(name) and is_low:
        return Key("mode")
    return Key("corner", label=label) if _corner(area).holds(point) else Key("character")


def _corner(area: Rect) -> Rect:
    return area._replace(
        left=area.right - int(area.width * _CORNER[0]), top=area.bottom - int(area.height * _CORNER[1])
    )


def _is_on_text_menu(screen: Screen, point: Point) -> bool:
    """Whether the point is on Paste, Cut or the like, in the toolbar that floats over a field."""
    if focused_field(screen) is None or field_at(screen, point):
        return False
    return any(_is_menu_item(node) and box.holds(point) for node, box in shown_boxes(screen).items())


def _is_menu_item(node: Node) -> bool:
    return any(part.id.startswith("floating_toolbar_menu_item") for part in (node, *node.children))
