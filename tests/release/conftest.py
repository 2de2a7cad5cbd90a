import os

import pytest

from tests.release.installs import NoRelease, installed_release


@pytest.fixture(scope="module", autouse=True)
def no_code_or_settings_from_outside():
    """Also for the processes that a module's fixtures start."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("FACEDOWN_", "PYTHONPATH"))]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="module")
def release(no_code_or_settings_from_outside):
    try:
        return installed_release()
    except NoRelease as fault:
        missing = str(fault)
    return pytest.fail(missing, pytrace=False) if os.environ.get("CI") else pytest.skip(missing)
