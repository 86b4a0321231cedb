"""`dbtse serve`."""

from ipaddress import ip_address
from typing import Annotated

import typer

from dbtse.cli.output import tell
from dbtse.cli.session import open_archive

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8432,
    host: Annotated[
        str, typer.Option(help="The address to listen on. There is no login: all who reach it can read.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name to answer to. Repeatable.")
    ] = None,
) -> None:
    """Read the archive in a browser. The pages change nothing."""
    from dbtse.web.server import listening

    with open_archive() as archive:
        url = archive.db.url
    with listening(url, host, port, allow_host or ()) as server:
        address = ip_address(server.effective_host)
        if not address.is_loopback:
            tell("There is no login: anyone who can reach this address can read the whole archive.")
        name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        tell("The reading room is open until you press Ctrl+C:")
        print(f"http://{name}:{server.effective_port}/", flush=True)
        server.run()
