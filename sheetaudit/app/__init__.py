"""`sheetaudit app`: the Python interface as pages on the user's own computer."""


def serve(port: int, open_browser: bool) -> None:
    """Until it is interrupted. Port 0 is any free one."""
    # Each job's process imports this package too, and has no use for Flask.
    from sheetaudit.app.server import run

    run(port, open_browser)
