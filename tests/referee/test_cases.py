import pytest
from helpers import cases, fault_in


def test_all_cases_are_packed():
    assert len(cases()) == 428


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.name)
def test_verdict(case):
    fault = fault_in(case.text)
    assert (fault and (fault.line, fault.rule)) == (case.line and (case.line, case.rules[0]))


def test_a_message_says_what_was_wrong_and_what_was_legal():
    fault = fault_in("game: switchboard\nplayers: ann, bob\nann roll 2 3; move 2-1:S\n")
    assert str(fault) == "test:3: S4 ann cannot reach 2-1:S from off the board, entering at 1-1:N; a 5 ends on 2-1:C"
