"""Outside programs that some tests need."""

import os
import shutil

import pytest


def require(*names):
    """The path of the first of these programs on PATH. Without one, the test is skipped, or fails in CI."""
    for name in names:
        if path := shutil.which(name):
            return path
    missing = f"{' or '.join(names)} is not on PATH"
    return pytest.fail(missing) if os.environ.get("CI") else pytest.skip(missing)
