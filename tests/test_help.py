from click.testing import CliRunner

from dicecourt.cli import main


def test_each_command_is_listed_once_under_what_the_user_is_doing():
    sections = CliRunner().invoke(main, ["--help"]).output.split("\n\n")[-3:]
    names = [[line.split()[0] for line in section.splitlines()[1:] if line[2] != " "] for section in sections]
    assert sorted(name for section in names for name in section) == sorted(main.commands)
    assert sections[1].startswith("Verify") and "check" in names[1]


def test_a_shell_can_complete_a_flag():
    asked = {"_DICECOURT_COMPLETE": "bash_complete", "COMP_WORDS": "dicecourt run --sand", "COMP_CWORD": "2"}
    assert CliRunner().invoke(main, prog_name="dicecourt", env=asked).output == "plain,--sandbox\n"
