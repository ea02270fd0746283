"""The soft keyboard's action key. Key code 66 does not always fire an app's listener for Done or Search."""

from replay.base.text import normalise
from replay.device.actions import PressKey, Tap
from replay.screen import Node, Screen

# Gboard names the key. Other keyboards only describe it, in the phone's language.
_ID = "key_pos_ime_action"
_WORDS = (
    "done go next search send enter|fertig los weiter suchen senden|terminé suivant rechercher envoyer"
    "|hecho listo ir siguiente buscar enviar|concluído próximo pesquisar|selesai berikutnya cari kirim"
    "|готово далее поиск отправить|完成 前往 下一步 搜索 发送|完了 次へ 検索 送信|완료 이동 다음 검색 보내기"
)
_NAMES = frozenset(_WORDS.replace("|", " ").split())


def enter_action(screen: Screen) -> Tap | PressKey:
    """A tap on the keyboard's action key or, if that is not known, the Enter key."""
    return Tap(key.bounds.centre) if (key := action_key(screen)) else PressKey("enter")


def action_key(screen: Screen) -> Node | None:
    """The keyboard's action key, or None unless exactly one key is known to be it."""
    area = screen.keyboard
    package = next((window.package for window in screen.windows if window.kind == "keyboard"), None)
    if area is None:
        return None
    keys = [node for node in screen.nodes if node.package == package and area.holds(node.bounds.centre)]
    # The strip above the keys may have a search button, or suggest one of these words.
    below_the_strip = area._replace(top=area.top + area.height // 4)
    described = (key for key in keys if below_the_strip.holds(key.bounds.centre) and _is_named(key))
    found = [key for key in keys if key.id == _ID] or list(described)
    return found[0] if len({key.bounds for key in found}) == 1 else None


def _is_named(key: Node) -> bool:
    return normalise(key.desc or key.text).casefold() in _NAMES
