"""Whether a touch sends, submits, buys, orders, pays, deletes, shares or changes a setting."""

import re

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.controls import Control, shown_boxes
from replay.evidence.system import is_system
from replay.screen import Screen

# A command begins with its verb. Elsewhere in a label the same word is mostly a noun: "Sort order", "Apple Pay".
_FIRST = (
    "(?:re)?send|submit|buy|purchase|pay|delete|remove|erase|discard|wipe|share|publish|transfer|withdraw|donate"
    "|(?:un)?subscribe|uninstall|reset|(?:place|complete|confirm|cancel) (?:\\w+ )?(?:order|purchase|payment|booking)"
    "|(?:order|book|post|reserve)(?= now|$)|(?:empty|move to) (?:trash|bin)|clear (?:all|data|history|storage)"
    "|(?:re)?enviar|comprar|pagar|eliminar|borrar|compartir|publicar|transferir"
    "|(?:realizar|hacer|fazer) (?:\\w+ )?pedido"
    "|excluir|apagar|remover|compartilhar|partilhar|(?:finalizar|confirmar) (?:\\w+ )?(?:compra|pedido|pago|pagamento)"
    "|envoyer|soumettre|acheter|payer|commander|supprimer|effacer|partager|publier"
    "|(?:passer|valider) (?:\\w+ )?commande"
    "|invia|acquista|compra|paga|ordina(?= ora|$)|elimina|cancella|rimuovi|condividi|pubblica"
    "|wyślij|kup|kupuję|zapłać|zamów|zamawiam|usuń|udostępnij|kirim|beli|bayar|hapus|bagikan|gửi|mua|thanh toán|xóa"
    "|отправить|купить|оплатить|заказать|оформить заказ|удалить|стереть|поделиться|опубликовать|перевести"
    "|надіслати|купити|сплатити|замовити|видалити|поділитися|إرسال|أرسل|شراء|ادفع|دفع|حذف|مشاركة"
)
# These languages put the verb last.
_LAST = (
    "(?:ab|ver)?senden|(?:ab)?schicken|kaufen|(?:be)?zahlen|bestellen|löschen|entfernen|teilen|überweisen"
    "|veröffentlichen|zurücksetzen|bestellung (?:aufgeben|abschließen|abschicken)"
    "|verzenden|versturen|kopen|betalen|verwijderen|delen|gönder|satın al|öde|sipariş ver|sil|paylaş"
    "|भेजें|खरीदें|हटाएं|मिटाएं|(?:भुगतान|शेयर|सबमिट|ऑर्डर) करें"
)
# These have no spaces, so a short label that holds the verb counts, unless it names a list or a method.
_ANYWHERE = (
    "发送|發送|傳送|提交|购买|購買|支付|付款|下单|下單|删除|刪除|清空|分享|发布|發佈|转账"
    "|送信|購入|支払|注文する|注文を確定|削除|消去|共有|投稿|보내기|전송|제출|구매|결제|주문하기|삭제|공유|ส่ง|ซื้อ|ลบ|แชร์"
)
_NOT_A_COMMAND = re.compile("方式|方法|记录|記錄|历史|履歴|済み|支付宝|수단|내역")
_COMMAND = re.compile(rf"^(?:{_FIRST})(?!\w)|(?<!\w)(?:{_LAST})(?:$| \(| ?\W?\d)| (?:and|&) (?:send|pay|buy|delete)\b")
_SHORT_COMMAND = re.compile(_ANYWHERE)
_ID = re.compile(
    r"\b(?:send|submit|buy|purchase|pay|delete|remove|trash|erase|share|publish|uninstall|(?:place|confirm) order)\b"
)
_ID_OF_A_PLACE = re.compile(r"\b(?:tab|nav|history|list|layout|container|method|title|cancel|row|input|field)\b")
_ID_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+")
_AGREEMENT = re.compile(
    "ok|yes\\b.*|confirm|continue|proceed|ja|bestätigen|oui|confirmer|sí|sim|sì|confirmar|aceptar|conferma|да|evet"
    "|确定|确认|確定|確認|はい|확인|예"
)
_QUESTION = re.compile(rf"(?<!\w)(?:{_FIRST}|{_LAST}|order|deleted|charged)(?!\w)|{_ANYWHERE}")
_SETTINGS = re.compile(r"(?i)setting|preference")
_SETTINGS_TITLE = re.compile(
    "settings|preferences|einstellungen|paramètres|réglages|ajustes|configuración|configurações|impostazioni"
    "|instellingen|ustawienia|ayarlar|настройки|设置|設定|설정|الإعدادات"
)
_LONGEST_COMMAND = 48
_LONGEST_COMMAND_WITHOUT_SPACES = 12
_TITLE_ZONE = 0.2


def is_risky(control: Control, screen: Screen) -> bool:
    if control.role == "field":
        return False
    if any(part.checkable for part in control.parts):
        return _is_settings_page(screen)
    # Further labels are a row's details, which may say anything.
    if any(map(is_command, control.labels[:1] + [part.desc for part in control.parts[:2]])):
        return True
    words = " ".join(_ID_BREAK.sub(" ", control.node.id).casefold().split())
    if _ID.search(words) and not _ID_OF_A_PLACE.search(words):
        return True
    return _agrees_to_risk(control, screen)


def is_command(label: str) -> bool:
    text = normalise(label).casefold().strip(" .…!¡>›→")
    if len(text) <= _LONGEST_COMMAND and _COMMAND.search(text):
        return True
    is_short = len(text) <= _LONGEST_COMMAND_WITHOUT_SPACES
    return is_short and bool(_SHORT_COMMAND.search(text)) and not _NOT_A_COMMAND.search(text)


def _agrees_to_risk(control: Control, screen: Screen) -> bool:
    """Whether it is the "OK" of a dialog that asks about something risky."""
    window = control.node.root
    agrees = control.node.resource_id == "android:id/button1" or _AGREEMENT.fullmatch(control.label.casefold())
    if not agrees or window.bounds.area > thresholds.DIALOG_SHARE * screen.bounds.area:
        return False
    return any(_QUESTION.search(normalise(node.text).casefold()) for node in window.walk())


def _is_settings_page(screen: Screen) -> bool:
    if _SETTINGS.search(screen.package + screen.activity):
        return True
    return any(
        node.resource_id in ("android:id/switch_widget", "android:id/widget_frame")
        or (box.bottom < _TITLE_ZONE * screen.size[1] and _SETTINGS_TITLE.fullmatch(node.text.casefold()))
        for node, box in shown_boxes(screen).items()
        if not node.clickable and not is_system(node, screen)
    )
