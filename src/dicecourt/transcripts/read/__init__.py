"""From files, as people save and type them, to games."""
