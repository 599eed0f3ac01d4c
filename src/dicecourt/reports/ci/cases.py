"""One thing that a gate checked, and a list of them as JUnit XML or as GitHub's workflow commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dicecourt.support.words import printable

CI_FORMS = ("junit", "github")
Status = Literal["passed", "warning", "failure", "error"]  # a warning passes; an error is the lack of a verdict
_LEVELS = {"passed": "notice", "warning": "warning", "failure": "error", "error": "error"}


@dataclass(frozen=True)
class Case:
    name: str
    status: Status
    message: str
    detail: str = ""
    file: str = ""
    line: int = 0
    group: str = ""  # what was checked, where a command checks several


def passed_if(condition: bool | None) -> Status:
    return "error" if condition is None else "passed" if condition else "failure"


def format_cases(command: str, cases: Sequence[Case], form: str) -> str:
    return _junit(command, cases) if form == "junit" else "\n".join(map(_github, cases))


def _junit(command: str, cases: Sequence[Case]) -> str:
    from xml.etree import ElementTree

    def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
        # XML cannot hold control characters, even escaped.
        element = ElementTree.SubElement(parent, tag, {key: printable(str(each)) for key, each in attributes.items()})
        element.text = printable(text)
        return element

    statuses, root = [case.status for case in cases], ElementTree.Element("testsuites")
    counts = {"tests": len(cases), "failures": statuses.count("failure"), "errors": statuses.count("error")}
    suite = add(root, "testsuite", "", name=f"dicecourt {command}", **counts)
    for case in cases:
        place = {key: value for key, value in (("file", case.file), ("line", case.line)) if value}
        element = add(suite, "testcase", "", classname=case.group or command, name=case.name, **place)
        text = f"{case.message}\n{case.detail}".strip()
        if case.status in ("failure", "error"):
            add(element, case.status, text, message=case.message)
        else:
            add(element, "system-out", text)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "us-ascii")  # safe whatever the terminal's encoding
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + document.decode()


def github_text(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def github_property(text: str) -> str:
    return github_text(text).replace(":", "%3A").replace(",", "%2C")


def _github(case: Case) -> str:
    title = f"{case.group}: {case.name}" if case.group else case.name
    properties = {"file": case.file, "line": case.line, "title": title}
    listed = ",".join(f"{key}={github_property(str(value))}" for key, value in properties.items() if value)
    # GitHub's log has the message alone, so that repeats the title.
    return f"::{_LEVELS[case.status]} {listed}::" + github_text(f"{title}: {case.message}\n{case.detail}".strip())
