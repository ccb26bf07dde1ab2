"""The exceptions by which a script decides whether it is tried again."""

from __future__ import annotations


class NonRecoverableError(Exception):
    """Fails the operation for good."""

    def __init__(self, *args: object, causes: object = None) -> None:
        super().__init__(*args)
        self.causes = causes


class RecoverableError(Exception):
    """Fails this attempt; the next follows after retry_after seconds."""

    def __init__(
        self, message: str = "", retry_after: float | None = None, causes: object = None
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.causes = causes


class OperationRetry(RecoverableError):
    """Asks for another attempt, though nothing went wrong."""


class HttpException(NonRecoverableError):
    """Exists for the scripts that catch it around a download."""
