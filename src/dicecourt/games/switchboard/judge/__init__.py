"""How a position of Switchboard stands."""
