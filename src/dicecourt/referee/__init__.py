"""Events in, faults out."""
