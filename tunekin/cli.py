"""The `tunekin` command. Tables go to standard output; progress and messages to standard error."""

from importlib import import_module
from pkgutil import iter_modules

import click

from tunekin import commands


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = [module.name for module in iter_modules(commands.__path__)]
        return sorted(name.rstrip("_").replace("_", "-") for name in modules if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        return import_module(f"{commands.__name__}.{module}").command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tunekin")
def main() -> None:
    """Rate how folk melodies are related, and test similarity measures against the ratings."""
