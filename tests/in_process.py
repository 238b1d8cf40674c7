"""The `summlab` command without a new process, which takes seconds to start."""

from typer.testing import CliRunner

from summlab.cli import app


def command(*arguments):
    """What the command prints. A user's mistake raises `SummlabError`."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout
