from groundwork.sql import execute


def take_turn(key: int, *, shared: bool = False) -> None:
    """Wait for the advisory lock with this key, and hold it until the transaction ends."""
    execute(f"SELECT pg_advisory_xact_lock{'_shared' * shared}(%s)", [key])
