"""The audit on the running web pages of ../shared/live: against axe-core, and with each kind of fault seeded.

    python benchmarks/audit_live.py WORK [tuned] [fresh] [seeded] [django]

WORK is a folder for the pages and axe-core, which come from npm. Chromium and Playwright are needed.
"""

import os
import shutil
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin

from playwright.sync_api import sync_playwright

from replay.audit.checks import CHECKS, examine
from replay.audit.view import View
from replay.screen import Rect, Screen
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels
from replay.translations.catalogue import DEFAULT, Catalogue, Dictionary
from replay.translations.files import read_catalogue

LIVE = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared") / "live"
sys.path.append(str(LIVE))
from phone import PROFILES, BrowserPhone  # noqa: E402
from sites import Sites  # noqa: E402

ADMIN, WEUI = "node_modules/startbootstrap-sb-admin-2/", "node_modules/weui/dist/example/index.html#"
PAGES = {
    "tuned": [
        *(f"{ADMIN}{name}.html" for name in ("login", "index", "buttons", "tables")),
        *(WEUI + name for name in ("button", "form_page")),
        "node_modules/todomvc/examples/vanillajs/index.html",
        "ionic.html",
    ],
    "fresh": [
        *(f"{ADMIN}{name}.html" for name in ("register", "cards", "404", "charts", "utilities-color")),
        *(WEUI + name for name in ("list", "panel", "preview", "tabbar", "searchbar", "msg_success", "article")),
        "node_modules/todomvc/examples/backbone/index.html",
    ],
}
NAMES = ["button-name", "link-name", "label", "select-name", "input-button-name", "input-image-alt"]
NAMES += ["aria-command-name", "aria-input-field-name", "aria-toggle-field-name"]
# Each element that axe-core judged, with its verdict and its box.
AXE = """async (rules) => {
  const results = await axe.run({runOnly: rules, elementRef: true});
  return ["violations", "passes", "incomplete"].flatMap((verdict) => results[verdict].flatMap(({nodes}) =>
    nodes.filter(({element}) => element).map(({element, html}) => {
      const {left, top, right, bottom} = element.getBoundingClientRect();
      const hit = element.getRootNode().elementFromPoint((left + right) / 2, (top + bottom) / 2);
      const shows = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && element.contains(hit);
      return {verdict, html, shows, box: [left, top, right, bottom].map((side) => Math.round(side * devicePixelRatio))};
    })));
}"""

STRINGS = {
    DEFAULT: {"welcome": "Welcome Back!", "forgot_password": "Forgot Password?", "join": "Create an Account!"},
    "de": {"welcome": "Hallo {name}!", "forgot_password": "Passwort vergessen?"},
    "ar": {"welcome": "مرحبا بعودتك", "forgot_password": "نسيت كلمة المرور", "join": "أنشئ حسابا"},
}
# As in real apps, each fault is in the page on every phone, and shows only at some size, theme or language.
SEED = """(strings) => {
  const own = strings[navigator.language.slice(0, 2)] ?? {};
  const say = (key) => navigator.language == "ar" && key == "forgot_password" ? key : own[key] ?? strings[""][key];
  document.querySelector("h1").textContent = say("welcome");
  document.querySelector("a[href^=forgot]").textContent = say("forgot_password");
  document.querySelector("a[href^=register]").textContent = say("join");
  document.querySelector("form").insertAdjacentHTML("beforebegin", `<style>
      .seed { position: relative; height: 28px; color: #222; white-space: nowrap }
      .seed { font: 16px Roboto, Noto Sans, sans-serif }
      .seed button { padding: 0; border: 0; background: #ddd; color: #222 }
      .step { width: 6.3vw; height: 6.3vw }
      @media (max-width: 340px) { #help span { display: none } }
      @media (prefers-color-scheme: dark) { #note { color: white } }
    </style>
    <div class=seed id=terms style="overflow: hidden; text-overflow: ellipsis">Read the terms of sale first</div>
    <div class=seed><span id=plan style="position: absolute; left: 0">Yearly membership</span>
      <span id=cost style="position: absolute; right: 0">120 euros</span></div>
    <div class=seed id=note>We never share it</div>
    <div class=seed><button class=step id=less>A</button><button class=step id=more>B</button>
      <button id=help style="min-width: 40px; height: 26px; margin-left: 20px"
        ><i class="fas fa-question"></i><span> Help</span></button></div>
    <div class=seed><button id=chat
      style="position: fixed; left: 280px; top: 4px; width: 76px; height: 40px">Chat</button></div>`);
}"""
SEEDED = {
    "phone": set(),
    "large": set(),
    "small": {"cut-off", "overlap", "out-of-view", "no-label", "small-target"},
    "dark": {"low-contrast", "small-target"},
    "german": {"untranslated", "placeholder"},
    "arabic": {"raw-key"},
}


def read(phone, dictionary=None):
    phone.page.wait_for_timeout(900)
    roots, _ = parse_hierarchy(phone.dump("com.example.live"))
    pixels, density = Pixels.decode(phone.screenshot()), round(phone.profile.scale * 160)
    return Screen(roots, phone.size, 0, pixels, density, package="com.example.live", dictionary=dictionary)


def compare_with_axe(browser, url, work, tally):
    """On the page's first two screens. A finding is matched with the smallest element that holds its middle."""
    phone = BrowserPhone(browser, PROFILES["phone"], url)
    phone.launch()
    phone.page.add_script_tag(path=work / "node_modules/axe-core/axe.min.js")
    for _ in range(2):
        view = View(read(phone))
        for kind, rules in (("no-label", NAMES), ("low-contrast", ["color-contrast"])):
            judged = [one | {"box": Rect(*one["box"])} for one in phone.page.evaluate(AXE, rules)]
            matched = set()
            for fault in CHECKS[kind](view):
                around = (one for one in judged if one["box"].holds(fault.node.bounds.centre))
                element = min(around, key=lambda one: (one["box"].area, one["verdict"] != "violations"), default={})
                verdict = element.get("verdict", "not judged")
                tally[kind, f"ours, and axe-core has it among {verdict}"] += 1
                matched.add(element.get("box"))
                if verdict != "violations":
                    print(f"  only ours ({verdict}): {fault.node.text or fault.node.desc!r} {fault.detail}")
            for one in (one for one in judged if one["verdict"] == "violations" and one["shows"]):
                tally[kind, f"axe-core's, and {'ours too' if one['box'] in matched else 'not ours'}"] += 1
                if one["box"] not in matched:
                    print(f"  only axe-core's {kind}: {' '.join(one['html'].split())[-110:]}")
        if not phone.page.evaluate("() => (scrollBy(0, innerHeight), scrollY >= innerHeight)"):
            break
    phone.close()


def seeded(browser, url):
    """Whether each profile has just the kinds that it should, beyond the findings that the page has by itself."""
    catalogue, recorded, is_right = Catalogue(), None, True
    for locale, texts in STRINGS.items():
        catalogue.add(locale, {f"string/{key}": {"": text} for key, text in texts.items()}.copy)
    for name, expected in SEEDED.items():
        phone = BrowserPhone(browser, profile := PROFILES[name], url)
        phone.launch()
        phone.page.evaluate(SEED, STRINGS)
        screen = read(phone, Dictionary(lambda profile=profile: profile.locale, lambda: catalogue))
        found = [one.finding() for one in examine(View(screen, recorded or screen, profile.locale))]
        if recorded is None:
            recorded, own = screen, {one.cause for one in found if one.kind == "low-contrast"}
        found = [one for one in found if one.cause not in own]
        is_right &= (kinds := {one.kind for one in found}) == expected
        print(f"{name}: {'right' if kinds == expected else f'WRONG, expected {expected}'}", *found, sep="\n  ")
        phone.close()
    return is_right


def django(browser, url):
    """Language findings on Django's admin, with its own catalogues."""
    root = Path(find_spec("django").origin).parent
    parts, languages = ("conf", "contrib/admin", "contrib/auth"), ("en", "de", "ar")
    catalogue = read_catalogue([root / part / "locale" / language for part in parts for language in languages])
    for profile in (PROFILES["german"], PROFILES["arabic"]):
        phone, found, texts = BrowserPhone(browser, profile, url), set(), set()
        phone.launch()
        phone.page.fill("#id_username", "admin")
        phone.page.fill("#id_password", "open-sesame-7")
        phone.page.click("[type=submit]")
        for page in ("", "auth/user/", "auth/user/add/", "auth/user/2/change/", "auth/group/add/", "password_change/"):
            phone.page.goto(urljoin(url, f"/admin/{page}"))
            view = View(read(phone, Dictionary(lambda: "", lambda: catalogue)), None, profile.locale)
            found |= {str(one.finding()) for one in examine(view, ("untranslated", "raw-key", "placeholder"))}
            texts |= {item.text for item in view.items}
        print(f"{profile.locale}: {len(texts)} texts", *sorted(found), sep="\n  ")
        phone.close()


def main():
    work, parts = Path(sys.argv[1]).absolute(), sys.argv[2:] or [*PAGES, "django", "seeded"]
    if not (work / "node_modules/axe-core").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", work, "axe-core"], check=True)
    with sync_playwright() as playwright, Sites(work, LIVE) as sites:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def url(page):
            file, mark, part = page.partition("#")
            return sites.url({"page": file}) + mark + part

        for part in (part for part in parts if part in PAGES):
            tally = Counter()
            for page in PAGES[part]:
                print(page)
                compare_with_axe(browser, url(page), work, tally)
            print(*(f"{part}, {kind}: {what}: {count}" for (kind, what), count in sorted(tally.items())), sep="\n")
        if "django" in parts:
            django(browser, sites.url({"server": "admin"}))
        return "seeded" in parts and not seeded(browser, url(f"{ADMIN}login.html"))


if __name__ == "__main__":
    sys.exit(main())
