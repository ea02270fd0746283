"""Data tables, as spreadsheets export them: a header of variable names, then one row a run."""

import csv
import re
from collections.abc import Mapping
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.text import quoted
from replay.scenario.problems import Problems, fold
from replay.scenario.textfile import TextFile
from replay.scenario.values import VARIABLE
from replay.scenario.variables import table_cell

Row = tuple[int, list[str]]
"""A line number and its cells."""

TOO_MANY_ROWS = f"has more than the limit of {limits.TABLE_ROWS:,} rows, each of which is a test; split the table"

_DELIMITERS = ",;\t|"
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def read_table(path: Path) -> tuple[Mapping[str, str], ...]:
    text = TextFile.read(path, limits.TABLE_BYTES).unix_text
    if "\0" in text:
        raise BadFile("is not a text file; export the table as CSV", Place(path))
    if declared := _EXCEL_DELIMITER.match(text):
        rows = _rows("\n" + text[declared.end() :], declared.group(1), path)
    else:
        rows = _rows(text, _delimiter(text, path), path)
    if len(rows) < 2:
        raise BadFile("needs a header of variable names and at least one row", Place(path))
    (header_line, header), *body = rows
    names = _names(header, Place(path, header_line))
    problems, table = Problems(), []
    for line, cells in body:
        with problems:
            table.append(_record(names, cells, Place(path, line)))
    problems.raise_any()
    return tuple(table)


def _delimiter(text: str, path: Path) -> str:
    """The one that splits the header most often. A lone column is split by nothing."""
    header = next((line for line in text.split("\n") if line.strip()), "")
    unquoted = re.sub(r'"[^"]*"', "", header)
    best = max(_DELIMITERS, key=unquoted.count)
    return best if best in unquoted else "\t" if path.suffix.lower() == ".tsv" else "\0"


def _rows(text: str, delimiter: str, path: Path) -> list[Row]:
    lines = re.findall(r".*\n|.+", text)
    # A table that was typed as `name, price` has that space in its header too. In any other, a space is data.
    padded = f"{delimiter} " in next(filter(str.strip, lines), "")
    rows: list[Row] = []
    done = 0
    while done < len(lines):
        rest = (lines[number] for number in range(done, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=padded and delimiter != " ", strict=True)
        try:
            cells, taken = next(reader), reader.line_num
        except csv.Error as error:
            if delimiter != "\t":
                raise BadFile(
                    f"is not valid CSV: {error}; check the quotes in this row", Place(path, done + 1)
                ) from None
            # Spreadsheets quote a tab-separated cell, but other programs leave its own quotes as they are.
            cells, taken = lines[done].removesuffix("\n").split("\t"), 1
        if any(cell.strip() for cell in cells) or (rows and '"' in lines[done]):
            rows.append((done + 1, cells))
        if len(rows) > 1 + limits.TABLE_ROWS:
            raise BadFile(TOO_MANY_ROWS, Place(path, done + 1))
        done += taken
    return rows


def _names(header: list[str], place: Place) -> list[str]:
    names = [name.strip() for name in header]
    seen = set()
    for name in filter(None, names):
        if not re.fullmatch(VARIABLE.pattern, name):
            raise BadFile(f"the heading {quoted(name)} cannot name a variable; the header must be the first row", place)
        if fold(name) in seen:
            raise BadFile(f"the heading {quoted(name)} is given twice", place)
        seen.add(fold(name))
    return names


def _record(names: list[str], cells: list[str], place: Place) -> dict[str, str]:
    named = max(column for column, name in enumerate(names, 1) if name)
    if len(cells) < named or any(cell.strip() for cell in cells[len(names) :]):
        raise BadFile(f"this row has {len(cells)} cells, but the header has {named}", place)
    record: dict[str, str] = {}
    for column, (name, cell) in enumerate(zip(names, cells, strict=False), 1):
        if name:
            record[name] = table_cell(cell)
        elif cell.strip():
            raise BadFile(f"column {column} has a value but no heading; the header must be the first row", place)
    return record
