"""Entries that play on their authors' machines, and that a careless copy would break or change.

Each takes a step of its own through the legal actions, so playing the wrong file changes its games.
"""

import io
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path


def bot(step, top=""):
    return (
        f"import os\nfrom dicecourt import Bot\n{top}\nclass Mine(Bot):\n    def choose(self, view):\n"
        f"        return view.legal[({step}) * view.turns % len(view.legal)]\n"
    )


def zip_of(files):
    """A value is a file's content, or a `Path` for a link."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o120777 << 16 if isinstance(content, Path) else 0
            archive.writestr(info, str(content) if isinstance(content, Path) else content)
    return data.getvalue()


def tar_of(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, Path):
                info.type, info.linkname, content = tarfile.SYMTYPE, str(content), b""
            content = content.encode() if isinstance(content, str) else content
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def zip_with_unicode_path(code):
    """As WinZip writes `шаг.txt`: in the OEM code page, with the true name in an extra field."""
    listed, true = "шаг.txt".encode("cp866"), "шаг.txt".encode()
    info = zipfile.ZipInfo("XXX.txt")
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(true), 1, zlib.crc32(listed)) + true
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("bot.py", code)
        archive.writestr(info, "8")
    return data.getvalue().replace(b"XXX.txt", listed)


_PROGRAM = """\
import json, sys
turn = 0
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "choose":
        print(message["legal"][{} * message["view"]["turns"] % len(message["legal"])], flush=True)
"""
_READ = "int(open({!r}).read())"
WRONG = bot(0)

# By step: the name of the hand-in, and its bytes.
ARCHIVES = {
    1: ("in a zip (1).zip", zip_of({"report.pdf": "x", "a/inner.tgz": tar_of({"./me/player.py": bot(1)})})),
    2: (
        "deep 10:15:30.tar.gz",
        tar_of(
            {
                "report.docx": "x",
                "term/work/ai/player.py": bot(_READ.format("step.txt")),
                "term/work/ai/step.txt": "2",
                "term/work/ai/test_player.py": WRONG,
                "term/work/ai/old/player.py": WRONG,
            }
        ),
    ),
    3: (
        "[ide].zip",
        zip_of(
            {
                ".metadata/log": "x",
                "project/bot.toml": 'run = "./run.sh"\r\n',
                "project/run.sh": "\ufeff#!/bin/sh\r\nexec python3 play.py\r\n",
                "project/play.py": _PROGRAM.format(3),
            }
        ),
    ),
    4: ("wrapper.zip", zip_of({"mybot/bot.py": bot("S", "from mybot.util import S"), "mybot/util.py": "S = 4"})),
    5: (
        "links.tgz",
        tar_of(
            {
                "bot.py": bot("int(open(os.path.dirname(os.path.realpath('now')) + '/step').read())"),
                "v2/step": "5",
                "v2/model": "",
                "now": Path("v2/model"),
                "latest": Path("runs/ignored"),
                "v2/up": Path(".."),
            }
        ),
    ),
    6: (
        "stale.zip",
        zip_of(
            {
                "bot.toml": 'build = "make"\nrun = "python3 bin/play.py"',
                "Makefile": "bin/play.py: source\n\tcp source bin/play.py\n\ttouch obj/made\n",
                "source": _PROGRAM.format(6),
                "bin/play.py": _PROGRAM.format(0),
                "obj/": "",
            }
        ),
    ),
    7: (
        "writes.zip",
        zip_of({"main.py": "import player", "player.py": bot(7, "open('cache/x', 'w').close()"), "cache/": ""}),
    ),
    8: ("Пётр.zip", zip_with_unicode_path(bot(_READ.format("шаг.txt")))),
    9: ("user.zip", zip_of({"bot.py": bot(9, "import getpass; getpass.getuser()")})),
}
SET_ORDER = bot("1 + list({'ann', 'bob', 'cat', 'dan', 'eve', 'fay', 'gus', 'hal'}).index('ann')")


def write_all():
    """Returns the entries, and plain files that must play as they do."""
    for step, (name, data) in ARCHIVES.items():
        Path(name).write_bytes(data)
        Path(f"plain{step}.py").write_text(bot(step))
    Path("sets.PY").write_text(SET_ORDER)
    entries = [f"e{step}={name}" for step, (name, _) in ARCHIVES.items()]
    return [*entries, "sets=sets.PY"], [*[f"e{step}=plain{step}.py" for step in ARCHIVES], "sets=sets.PY"]
