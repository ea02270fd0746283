"""I Hate Money as ../shared/live serves it, in dollars, with a next release that a request for /release turns on.

python budget_release.py PORT FOLDER
"""
# pip: ihatemoney==7.2.1

import os
import runpy
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from flask import Flask, request, session
from ihatemoney.forms import BillForm
from wtforms import StringField
from wtforms.validators import InputRequired

REWORDED = {
    "Edit this participant": "Change this person",
    "The bill has been added": "Your bill was saved",
    "has been modified": "is up to date",
    "Who pays?": "Who owes?",
}
RENAMED = {">Filter</button>": ">Apply</button>"}
FIELD = """<div class="form-group row"><label class="col-3 mt-2" for="receipt">Receipt</label>
<div class="controls col-9"><input class="form-control" id="receipt" name="receipt" type="text"></div></div>"""
AFTER_THE_AMOUNT = '<div class="form-group row">\n        <label class="col-3" for="payed_for">'
PRICE = {"/demo/statistics": ("$200.00", "$2,000.00")}


def released(page):
    if not Path(sys.argv[2], "released").exists() or page.mimetype != "text/html":
        return page
    text = page.get_data(as_text=True).replace(AFTER_THE_AMOUNT, FIELD + AFTER_THE_AMOUNT)
    for old, new in (*REWORDED.items(), *RENAMED.items(), PRICE.get(request.path, ("", ""))):
        text = text.replace(old, new)
    page.set_data(text)
    return page


def release():
    BillForm.receipt = StringField("Receipt", validators=[InputRequired()])
    Path(sys.argv[2], "released").touch()
    return "released"


def serve(app, *address, run=Flask.run):
    with closing(sqlite3.connect(Path(sys.argv[2], "budget-fresh.db"))) as database, database:
        database.execute("update project set default_currency = 'USD'")
        database.execute("update bill set original_currency = 'USD'")
    # The browser's own list of choices is not in the tree, so the form begins with a payer.
    app.before_request(lambda: session.update(last_selected_payer_per_project={"demo": 1}))
    app.after_request(released)
    app.add_url_rule("/release", view_func=release)
    run(app, *address)


Flask.run = serve
runpy.run_path(str(Path(os.environ["REPLAY_SHARED"], "live", "apps", "budget.py")))
