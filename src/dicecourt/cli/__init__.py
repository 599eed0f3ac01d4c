"""The `dicecourt` command. Each command's file imports the rest of the package only once it runs."""

TYPE_CHECKING = False  # not typing's, which is slow to import
if TYPE_CHECKING:
    from dicecourt.cli.group import main as main
else:

    def __getattr__(name: str) -> object:
        """So that `restart` can be imported without click."""
        if name != "main":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from dicecourt.cli.group import main

        return main
