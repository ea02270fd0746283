"""Recognise the system's own prompts. Buttons are known by resource id, which no translation changes."""

import re
from typing import Literal

from replay.scenario.steps import PermissionKind
from replay.screen import Node, Screen
from replay.translations.catalogue import Catalogue
from replay.translations.templates import parse_template

Answer = Literal["allow", "deny", "once"]

# From AOSP's grant_permissions.xml: PackageInstaller up to Android 9, PermissionController since. Best first.
# MIUI spells some its own way.
_BUTTONS: dict[Answer, tuple[str, ...]] = {
    "allow": (
        "permission_allow_foreground_only_button",
        "permission_allow_button",
        "permission_allow_all_button",
        "permission_allow_always_button",
        "permission_allow_button_1",
    ),
    "once": ("permission_allow_one_time_button", "permission_allow_onetime_button"),
    "deny": (
        "permission_deny_button",
        "permission_deny_button_1",
        "permission_deny_and_dont_ask_again_button",
        "permission_no_upgrade_button",
        "permission_no_upgrade_and_dont_ask_again_button",
        "permission_no_upgrade_one_time_button",
        "permission_no_upgrade_one_time_and_dont_ask_again_button",
    ),
}
# Older MIUI asks in a plain dialog. From any other package, these buttons may install or remove an app.
_MIUI = "com.lbe.security.miui"
_PLAIN_BUTTONS: dict[str, Answer] = {"button1": "allow", "button2": "deny"}
_ANSWER_BY_BUTTON = {button: answer for answer, buttons in _BUTTONS.items() for button in buttons} | _PLAIN_BUTTONS
# Vendors rename the package.
_PERMISSION_PACKAGE = re.compile(r"permissioncontroller|packageinstaller|lbe\.security")

# Only the message says what is being asked for.
_SUBJECT_WORDS: dict[PermissionKind, str] = {
    "nearby": "nearby|in der nähe|à proximité|cercanos|por perto|附近|付近|근처|поблизости",
    "media": "photos|media|files|music|dateien|fichiers|archivos|arquivos|文件|ファイル|파일|файл",
    "camera": "pictures|camera|bilder|appareil photo|cámara|hacer fotos|tirar fotos|拍摄|撮影|촬영|снимать",
    "microphone": "audio|áudio|microphone|录音|音频|録音|녹음|аудио",
    "location": "location|standort|position|ubicación|localização|lokasi|位置|위치|местоположени",
    "contacts": "contact|kontakte|contatos|通讯录|連絡先|연락처|контакт",
    "notifications": "notifica|benachrichtigung|通知|알림|уведомлени",
    "sms": "sms|短信",
    "phone": "calls|anrufe|appels|llamadas|chamadas|电话|電話|전화|звонк",
    "calendar": "calend|kalender|agenda|日历|カレンダー|캘린더|календар",
}

# The same by the names of the prompt's own strings, after `permgrouprequest_`, for every other language.
_SUBJECT_STRINGS: dict[PermissionKind, tuple[str, ...]] = {
    **{subject: (subject,) for subject in _SUBJECT_WORDS},
    "nearby": ("nearby_devices",),
    "media": ("storage", "storage_pre_q", "storage_q_to_s", "read_media_aural", "read_media_visual"),
    "location": ("location", "coarselocation", "fineupgrade"),
}

_DECLINE_BUTTONS = frozenset(
    {
        "android:id/autofill_save_no",
        "android:id/autofill_dialog_no",
        "com.google.android.gms:id/credential_save_reject",
    }
)
_NOTIFICATION_IDS = frozenset({"expandableNotificationRow", "status_bar_latest_event_content"})


def permission_intent(screen: Screen, node: Node) -> Answer | None:
    """What a touch on this node answers, if it is a button of a permission prompt."""
    buttons = permission_buttons(screen)
    return next((_ANSWER_BY_BUTTON[part.id] for part in (node, *node.ancestors()) if part in buttons), None)


def permission_buttons(screen: Screen) -> list[Node]:
    buttons = [node for node in _permission_nodes(screen) if node.id in _ANSWER_BY_BUTTON]
    named = [button for button in buttons if button.id not in _PLAIN_BUTTONS]
    return named or [button for button in buttons if button.package == _MIUI]


def _permission_nodes(screen: Screen) -> list[Node]:
    return [node for root in screen.roots if _PERMISSION_PACKAGE.search(root.package) for node in root.walk()]


def button_for(answer: Answer, buttons: list[Node]) -> Node | None:
    """The button that gives the answer. Where a prompt has no "only this time", the plain yes stands in."""
    answers = (answer, "allow") if answer == "once" else (answer,)
    wanted = [name for each in answers for name, meaning in _ANSWER_BY_BUTTON.items() if meaning == each]
    return next((button for name in wanted for button in buttons if button.id == name), None)


def permission_message(screen: Screen) -> str:
    """The prompt's question. Where a vendor gives it no id, all that the prompt says outside its buttons."""
    texts = [node for node in _permission_nodes(screen) if node.text and node.id not in _ANSWER_BY_BUTTON]
    return " ".join(node.text for node in [node for node in texts if node.id == "permission_message"] or texts)


def permission_subject(screen: Screen) -> PermissionKind | None:
    """Which permission the prompt asks for, where its wording tells."""
    message = permission_message(screen).casefold()
    # The app's name comes first in the message and may hold any word, so the last mention decides.
    mentions = [
        (found.end(), -rank, subject)
        for rank, (subject, words) in enumerate(_SUBJECT_WORDS.items())
        for found in re.finditer(words, message)
    ]
    subjects = {subject for _, _, subject in mentions}
    if "nearby" in subjects:
        return "nearby"
    if {"media", "microphone"} <= subjects and "record" not in message:
        return "media"
    return max(mentions)[2] if mentions else None


def subject_by_strings(screen: Screen, strings: Catalogue) -> PermissionKind | None:
    """Which permission the prompt asks for, by the strings of the package that shows it."""
    message = permission_message(screen)
    likeliest = [screen.dictionary.locale()] if screen.dictionary else []
    for locale in (*likeliest, *strings.locales):
        for subject, names in _SUBJECT_STRINGS.items():
            forms = (strings.forms(f"string/permgrouprequest_{name}", locale).get("", "") for name in names)
            if any(form and parse_template(form).match(message) is not None for form in forms):
                return subject
    return None


def decline_button(screen: Screen) -> Node | None:
    """The "no" of an autofill or save-password prompt."""
    return next((node for node in screen.nodes if node.resource_id in _DECLINE_BUTTONS), None)


def shows_notification(screen: Screen) -> bool:
    return any(node.id in _NOTIFICATION_IDS and node.package == "com.android.systemui" for node in screen.nodes)
