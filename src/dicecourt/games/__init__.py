"""The built-in games. They reach the rest of the package through the plugin hooks alone."""

from dicecourt.games import ireland, switchboard

PLUGINS = {"switchboard": switchboard, "ireland": ireland}  # each offers the game of that name, and bots for it alone
