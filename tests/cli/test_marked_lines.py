"""What people wrote cannot pass for a line from the game in `facedown replay` or `facedown disputes`."""

import pytest
from rich.console import Console

from facedown.cli import marked_lines
from facedown.cli.dispute_text import dispute_lines, report_lines, row
from facedown.disputes.reports import write_reports
from facedown.disputes.store import Dispute
from facedown.table.events import Chatted
from facedown.table.new_events import NewEvent
from facedown.v1 import audit_service_pb2 as pb
from tests.support.commands import facedown, saved
from tests.support.scribe import Scribe

WORDS = "gg" + " " * 150 + "p2 folds. " * 30 + "p2 folds."  # version 1.0 kept such a gap
MARGIN = 21  # an event's number and time


@pytest.fixture
def scribe():
    scribe = Scribe("cockroach")
    scribe.write(NewEvent("player", Chatted(text=WORDS), "p1"))
    return scribe


@pytest.fixture(params=[40, 80])
def width(request, monkeypatch):
    monkeypatch.setattr(
        marked_lines,
        "console",
        Console(width=request.param, height=25, force_terminal=True, color_system=None),
    )
    return request.param


def gutters(output, width, margin=0):
    """The marks of the rows that hold a part of WORDS, none of which a terminal would wrap."""
    rows = [each for each in output.splitlines() if "gg" in each.split() or "folds." in each]
    assert all(len(each) <= width for each in rows)
    return [each[margin : margin + 5] for each in rows]


def test_a_replay_marks_every_row_of_a_chat_line(tmp_path, scribe, width):
    story = facedown("replay", saved(tmp_path, "record", scribe.record)).stdout
    assert story.count("p1 » ") == 1 and "p1 · Seat 1" in story
    assert set(gutters(story, width, MARGIN)) - {"p1 » "} == {"   │ "}
    assert story.count("folds.") == 31


def test_a_pipe_gets_the_line_whole(tmp_path, scribe):
    assert f"  Seat 1 (p1): {WORDS}\n" in facedown("replay", saved(tmp_path, "record", scribe.record)).stdout


def test_a_report_marks_every_row_of_a_chat_line(scribe, width, capsys):
    dispute = Dispute(id="", seat="p2", hand=1, note="", at=0, request="")
    [report] = write_reports(scribe.table.id, [dispute], scribe.entries, {}, 0)
    marked_lines.print_lines(report_lines(pb.GetDisputeResponse(report=report), without_cards=False))
    story = capsys.readouterr().out
    assert story.count("p1 » ") == 1
    assert set(gutters(story, width, MARGIN)) - {"p1 » "} == {"   │ "}


def test_a_note_and_a_refused_move_are_marked_too(width, capsys):
    dispute = pb.Dispute(seat="p1", note=WORDS)
    answer = pb.GetDisputeResponse(dispute=dispute, report={"refused_moves": [{"move": WORDS}]})
    for shown, margin in ([row(dispute)], 0), (dispute_lines(dispute), 0), (report_lines(answer, False), 2):
        marked_lines.print_lines(shown)
        assert set(gutters(capsys.readouterr().out, width, margin)) - {"p1 » "} == {"   │ "}
