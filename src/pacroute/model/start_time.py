"""When the Pacmans set off."""

from datetime import UTC, datetime

from pacroute.errors import UsageError, quoted

DEFAULT_START_TIME = datetime(2000, 1, 1, tzinfo=UTC)


def parse_start_time(value: datetime | str | None) -> datetime:
    """A UTC time from a datetime, ISO 8601 text or `now`. One with no zone is UTC."""
    if value is None:
        return DEFAULT_START_TIME
    if value == "now":
        return datetime.now(UTC).replace(microsecond=0)
    try:
        time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError):
        raise UsageError(
            f"The start time {quoted(value)} is no ISO 8601 time. "
            "Give one like 2030-06-01T09:30:00Z, or 'now'."
        ) from None
    return time.replace(microsecond=time.microsecond // 1000 * 1000)
