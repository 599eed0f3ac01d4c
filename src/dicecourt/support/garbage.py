"""Keeps Python's collector of cycles out of start-up, which makes many objects and almost no garbage."""

import gc
import os

_START_UP_OBJECTS = 150_000  # more than a short command makes
_usual_thresholds: tuple[int, ...] = ()  # while collection is put off


def put_off_collection() -> None:
    """Until start-up is plainly over, or `resume_collection` is called. A forked child resumes at once."""
    global _usual_thresholds
    _usual_thresholds = gc.get_threshold()
    gc.set_threshold(_START_UP_OBJECTS)
    gc.callbacks.append(_on_collection)
    os.register_at_fork(after_in_child=resume_collection)


def resume_collection() -> None:
    """What exists by now is never looked through, so no bot pays for that on its clock."""
    global _usual_thresholds
    if _usual_thresholds:
        gc.freeze()
        if gc.get_threshold()[0] == _START_UP_OBJECTS:  # or else a plugin has chosen its own
            gc.set_threshold(*_usual_thresholds)
        gc.callbacks.remove(_on_collection)
        _usual_thresholds = ()


def _on_collection(phase: str, _: object) -> None:
    if phase == "stop":
        resume_collection()
