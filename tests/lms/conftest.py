from tests.classroom.conftest import desk

__all__ = ["desk"]
