"""Which tests `./run test` asks for. If `--all` lost the slow ones, nothing else would say so."""

from contextlib import nullcontext

import pytest

from ops.stack import checks


@pytest.mark.parametrize(
    ("typed", "is_quick", "is_parallel"),
    [
        ("", True, True),
        ("-q -k votes", True, True),
        ("--ignore tests/search --deselect tests/test_votes.py::test_one", True, True),
        ("--all", False, True),
        ("tests/live", False, False),
        ("-x ./tests/test_votes.py::test_one", False, False),
    ],
)
def test_only_the_usual_command_leaves_tests_out(typed, is_quick, is_parallel, monkeypatch):
    monkeypatch.setattr(checks, "throwaway_stores", lambda everything: nullcontext())
    monkeypatch.setattr(checks, "_run", lambda *command: command)
    command = checks.test(typed.split())
    assert ("--quick" in command, "--numprocesses=auto" in command) == (is_quick, is_parallel)
    assert "--all" not in command
