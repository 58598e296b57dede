"""Every error that Rollwright raises on purpose. Each message is written for the user."""

Key = tuple[str | int, ...]


class RollwrightError(ValueError):
    """Bad input or a refusal. The message names the cause and the way out."""


class NotationError(RollwrightError):
    """Dice notation or a formula that cannot be read or worked out."""


class LimitError(RollwrightError):
    """A request past one of the documented limits."""


class RulebookError(RollwrightError):
    """A mistake in a rulebook or a character file. `key` is the path to the value at fault."""

    def __init__(self, problem: str, key: Key = (), file: str = "", line: int = 0) -> None:
        super().__init__(problem, key, file, line)
        self.problem, self.key, self.file, self.line = problem, key, file, line

    def __str__(self) -> str:
        path = "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in self.key)
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return ": ".join(part for part in (place, path.lstrip("."), self.problem) if part)


class Missing(RollwrightError):
    """A roll that lacks something. `wanted` names it as a form would."""

    def __init__(self, message: str, wanted: str = "") -> None:
        super().__init__(message)
        self.wanted = wanted


class Refused(RollwrightError):
    """Something that the game's rules forbid. The message is the rule."""


class BrokenRule(Refused):
    """A refusal that the GM can override."""


class Forbidden(RollwrightError):
    """Something that this seat may not do."""


class StorageError(RollwrightError):
    """A file that cannot be read or written."""
