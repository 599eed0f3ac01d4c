from xml.etree import ElementTree

from dicecourt.reports.formats import Case, format_cases
from dicecourt.reports.gates import format_benchmark
from dicecourt.tournament.results.gates import Benchmark, Rate

UNTIDY = 'é<a>&"]]>\x00\x1b\ud800\r\n::error::100%'


def test_text_stays_text_in_junit():
    cases = [Case(UNTIDY, status, UNTIDY, UNTIDY, UNTIDY, 3) for status in ("passed", "warning", "failure", "error")]
    (suite,) = ElementTree.fromstring(format_cases("check", cases, "junit"))
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert [case[0].tag for case in suite] == ["system-out", "system-out", "failure", "error"]
    assert suite[2][0].get("message").startswith('é<a>&"]]>\\x00')


def test_text_cannot_start_a_github_command():
    (line,) = format_cases("check", [Case("a,b", "failure", UNTIDY, file="c:d", line=3)], "github").splitlines()
    assert line.startswith("::error file=c%3Ad,line=3,title=a%2Cb::")
    assert line.endswith("%0A::error::100%25")


def test_bench_fails_only_the_rate_that_fell():
    found = Benchmark("compiled", "3", False, [Rate("a", "games", 5, 1, 2, False), Rate("b", "games", 5, 1, -40, True)])
    assert [line.split()[0] for line in format_benchmark(found, "github").splitlines()] == ["::notice", "::error"]


def test_a_class_name_has_no_dot_for_jenkins_to_split_it_at():
    cases = [Case("crashes", "passed", "none", group=bot) for bot in ("mine.py", "mine_py")]
    (suite,) = ElementTree.fromstring(format_cases("test-bot", cases, "junit"))
    assert [(case.get("classname"), case.get("name")) for case in suite] == [
        ("mine_py", "crashes"),
        ("mine_py", "crashes 2"),
    ]
