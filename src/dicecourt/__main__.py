"""Where the program starts, as `dicecourt` or as `python -m dicecourt`."""

import gc
import sys

from dicecourt.support.hash_seed import restart_with_fixed_seed


def launch() -> None:
    if sys.argv[1:2] in (["run"], ["league"], ["compare"], ["replay"]):  # these may run Python bots here or in a fork
        restart_with_fixed_seed()
    gc.set_threshold(20_000)  # imports make many objects and no garbage
    from dicecourt.cli import main

    main()


if __name__ == "__main__":
    launch()
