"""Events, faults and positions as text and pictures."""
