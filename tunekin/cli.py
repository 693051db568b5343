"""The `tunekin` command. Tables go to standard output; progress and messages to standard error."""

import ast
import os
from importlib import import_module
from pathlib import Path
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
        # Tunekin divides its own work, and NumPy's threads would only spin. Child processes inherit this.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        return import_module(f"{commands.__name__}.{_module(cmd_name)}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """From their source, since importing them all takes most of a second."""
        listed = [click.Command(name, help=_docstring(name)) for name in self.list_commands(ctx)]
        click.Group(commands=listed).format_commands(ctx, formatter)


def _module(name: str) -> str:
    return "import_" if name == "import" else name.replace("-", "_")


def _docstring(name: str) -> str | None:
    module = ast.parse(Path(commands.__file__).with_name(f"{_module(name)}.py").read_bytes())
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    return ast.get_docstring(functions["command"])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tunekin")
def main() -> None:
    """Rate how folk melodies are related, and test similarity measures against the ratings."""
