"""Where the program starts, as `dicecourt` or as `python -m dicecourt`."""

from dicecourt.cli.restart import restart_for_python_bots
from dicecourt.support import garbage


def launch() -> None:
    restart_for_python_bots()
    garbage.put_off_collection()
    from dicecourt.cli.group import main

    main()


if __name__ == "__main__":
    launch()
