import os
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def active_venv(monkeypatch):
    """The docs' commands expect `python`, `facedown` and `buf` on PATH."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
