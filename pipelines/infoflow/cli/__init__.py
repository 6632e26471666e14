"""The `infoflow` command. Each module here without a leading underscore is one subcommand, named `command`."""

import gc
import importlib
import os
import pkgutil
from typing import Any

import click

from infoflow.warehouse.faults import ctrl_c_stops_queries, explanation, is_interruption

UNUSABLE_INPUT = 2
INTERRUPTED = 130

# Or Python would search the large libraries for garbage all the while they load, and Polars would give memory back
# only to fault it in again for the next shard.
gc.set_threshold(100_000)
os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:3000")
# The models' vectors are too short for threads, which only spin, and slow fitting on a busy machine.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Commands(click.Group):
    """Imports a subcommand only when it is used, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in self.list_commands(ctx)
        return importlib.import_module(f"{__name__}.{cmd_name}").command if known else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ctrl_c_stops_queries():
                return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.Exit, click.ClickException):
            raise
        except (Exception, KeyboardInterrupt) as error:
            if is_interruption(error):
                click.echo("\nInterrupted. Finished work is kept, and the next run goes on from it.", err=True)
                ctx.exit(INTERRUPTED)
            if not (message := explanation(error)):
                raise
            click.echo(f"Error: {message}", err=True)
            ctx.exit(UNUSABLE_INPUT)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="infoflow")
def main() -> None:
    """Find which news stories carry which company announcements, how fast, and with what added.

    Exit status: 0 done, 1 a gate failed, 2 unusable input or usage.
    """
