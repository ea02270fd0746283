"""`unzip`, for reading an installed APK."""

from replay.virtual.android.resources import resource_table
from replay.virtual.shell.call import Call, Failure, command


@command("unzip")
def unzip(call: Call) -> bytes:
    if not call.flag("-p") or call.args[1:] != ["resources.arsc"]:
        call.refuse("usage: unzip [-d DIR] [-lnopqv] ZIP [FILE...] [-x FILE...]", 1)
    for app in call.system.apps.values():
        if app.installed and call.args[0] == f"/data/app/{app.package}-1/base.apk":
            return resource_table(app.package, app.translations)
    raise Failure(f"unzip: couldn't open {call.args[0]}: I/O error")
