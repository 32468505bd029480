import pytest


@pytest.fixture
def folder(release, tmp_path):
    return release.unzip("student.zip", tmp_path / "my wörk")
