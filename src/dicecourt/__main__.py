"""Where the program starts, as `dicecourt` or as `python -m dicecourt`."""

import gc
import sys

from dicecourt.support.hash_seed import restart_with_fixed_seed


def launch() -> None:
    if sys.argv[1:2] in (["run"], ["league"], ["compare"], ["replay"]):  # these may run Python bots here or in a fork
        restart_with_fixed_seed()
    gc.disable()  # imports make many objects and no garbage
    from dicecourt.cli import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    try:
        main()
    finally:
        gc.freeze()  # or Python looks for garbage among all its objects, several times, on its way out


if __name__ == "__main__":
    launch()
