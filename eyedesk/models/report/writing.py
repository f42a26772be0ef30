"""Writes a report as text, HTML or JSON."""

import base64
import io
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import pydantic_core
from rich import box
from rich.console import Console
from rich.table import Table as TextTable

from eyedesk.models.report.parts import Block, Listing, Picture, Report, Section, Table
from eyedesk.tabular.writing import replacing

TEXT_WIDTH = 110


def as_text(report: Report, width: int = TEXT_WIDTH) -> str:
    """Write the sections that belong in a summary, without their pictures."""
    text = io.StringIO()
    console = Console(file=text, width=width, markup=False, emoji=False, highlight=False, color_system=None)
    console.print(report.title)
    for name, fact in report.facts.items():
        console.print(f"{name}: {fact}")
    for warning in report.warnings:
        console.print(f"Warning: {warning}")
    for section in report.sections:
        if section.in_summary:
            console.print(f"\n\n{section.title}\n{'=' * len(section.title)}")
            for block in section.blocks:
                _print(console, block)
    console.print(f"\n{report.footer}")
    return "\n".join(line.rstrip() for line in text.getvalue().strip().splitlines())


def _print(console: Console, block: Block) -> None:
    if isinstance(block, str):
        console.print(f"\n{block}")
    elif isinstance(block, Listing):
        for number, (prose, symbols) in enumerate(block.items, 1):
            console.print(f"\n{number}. {prose}\n   {symbols}")
    elif isinstance(block, Table):
        table = TextTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for position, heading in enumerate(block.header):
            table.add_column(
                heading, justify="right" if position and not block.words else "left", overflow="fold"
            )
        for row in block.rows:
            table.add_row(*row)
        console.print(f"\n{block.caption}", table)


def as_html(report: Report) -> str:
    """Write a report as one page that needs no other file, no script and no network."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"runs": _runs, "data_url": _data_url}
    return environment.get_template("report.html").render(report=report)


def _runs(section: Section) -> list[tuple[str, list[Block]]]:
    """Group neighbouring blocks of one kind, so that pictures can stand side by side."""
    return [(kind.__name__, list(blocks)) for kind, blocks in groupby(section.blocks, type)]


def _data_url(picture: Picture) -> str:
    # As an image, a drawing can run no script, and its ids and styles cannot clash with another's.
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.draw().encode()).decode()}"


def save_html(report: Report, path: Path | str) -> None:
    """Save a report's page, replacing any file there only once the page is whole."""
    page = as_html(report)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def as_json(report: Report) -> str:
    """Write a report's figures and warnings as JSON, with null for what is undefined."""
    content: dict[str, Any] = {**report.figures, "warnings": report.warnings}
    return pydantic_core.to_json(content, indent=1, inf_nan_mode="null").decode()
