from autograder.engine.protocol import CaseResult, QuestionResult, Result
from tests.classroom import desk as stand_in


def test_a_note_on_a_question_does_not_hide_its_hints(desk, monkeypatch):
    case = CaseResult("a large alphabet", True, False, hint="Look for a lost minus.")
    note = "It replaced the earlier definition."
    questions = [QuestionResult(n, 0, 4, True, [case], note=note) for n in desk.assignment.points]
    monkeypatch.setattr(stand_in, "_result", lambda files: Result("ok", questions=questions))
    desk.put({"ana.ipynb": stand_in.work()}, under="in")
    desk.grade()
    page = desk.text("feedback/ana.html")
    assert note in page and case.hint in page
