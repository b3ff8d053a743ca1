import io
from pathlib import Path

import pytest


@pytest.fixture
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture
def text():
    """Make an open file of rows written on one line, with " / " between them."""
    return lambda rows: io.StringIO(rows.replace(" / ", "\n") + "\n")


@pytest.fixture
def workbook():
    """Make an uploaded workbook with a sheet for each keyword."""
    import openpyxl

    def build(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        file = io.BytesIO()
        book.save(file)
        file.name = "upload.xlsx"
        return file

    return build
