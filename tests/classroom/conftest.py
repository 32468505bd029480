import pytest

from autograder.engine.host import pool
from autograder.engine.host.package import Autograder
from autograder.release import course
from tests.classroom.desk import RUBRIC, Desk


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The real `grade` command in an empty folder, with the engine replaced by a stand-in."""
    desk = Desk(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pool, "grade_all", desk.grade_all)
    monkeypatch.setattr(Autograder, "load", desk.load)
    monkeypatch.setattr(course, "rubrics", lambda name: {1: RUBRIC})
    return desk
