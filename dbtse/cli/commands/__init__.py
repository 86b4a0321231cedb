"""Each module here defines a Typer `app`, and imports the pipeline only inside its commands."""
