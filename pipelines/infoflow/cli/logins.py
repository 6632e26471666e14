import click

from infoflow.cli._options import with_context
from infoflow.cli._output import print_table
from infoflow.context import Context
from infoflow.web.logins import Logins


@click.group("logins")
def command() -> None:
    """Say who may use the web pages. Once there is a login, every page asks for one."""


@command.command("add")
@click.argument("name")
@click.option("--lead", is_flag=True, help="May assign screens, exclude annotators, export labels and retrain.")
@with_context
def add(context: Context, name: str, lead: bool) -> None:
    """Add a login, or give one a new password and role. Asks for the password."""
    Logins(context.warehouse).add(name, click.prompt("Password", hide_input=True, confirmation_prompt=True), lead)
    click.echo(f"{name} can sign in as {'a lead' if lead else 'an annotator'}.")


@command.command("remove")
@click.argument("name")
@with_context
def remove(context: Context, name: str) -> None:
    """Remove a login and end its sessions. Its labels stay."""
    Logins(context.warehouse).remove(name)
    click.echo(f"Removed {name}.")


@command.command("list")
@with_context
def list_logins(context: Context) -> None:
    """Show the logins."""
    logins = Logins(context.warehouse).all().values()
    print_table(["name", "role"], [(each.name, "lead" if each.is_lead else "annotator") for each in logins])
