import pytest

from sample_files import SampleRun


@pytest.fixture
def run(tmp_path):
    return SampleRun(tmp_path.resolve() / "job.out")
