"""What one call of a method keeps track of: its notes, its budget and its progress."""

from typing import Any, TypedDict

from xaikit.core import settings
from xaikit.core.progress import Advance, claim_job, progress_bar
from xaikit.core.table import Table


class Report(TypedDict):
    """What every result says about how it came about."""

    output: Any
    scale: str
    notes: tuple[str, ...]
    rows_predicted: int


class Ledger:
    """The record of one call. `chosen` and `scale` are what its result says was explained."""

    def __init__(self, chosen: Any = None, scale: str = "raw") -> None:
        self.chosen, self.scale = chosen, scale
        self.notes: list[str] = []
        self.advice = ""  # a sentence on a faster way, with which a refusal ends
        self.rows_predicted, self.is_sample = 0, False
        self.settings = settings.current()
        self._bar, self._done, self._less = progress_bar(0), 0.0, "max_rows="
        self._job = claim_job()

    def sample(self, table: Table, max_rows: int | None, random_state: int | None) -> Table:
        """The rows to average over, with a note if that is not all of them."""
        sample = table.take(table.sample(max_rows, random_state))
        self.is_sample = len(sample) < len(table)
        if self.is_sample:
            self.notes.append(f"Used a random {len(sample):,} of the {len(table):,} rows.")
        return sample

    def note_sample_is_outside(self, error_bar: str) -> None:
        """Say so if rows were sampled, and an `error_bar` of the result does not allow for it."""
        if self.is_sample:
            self.notes.append(f"The error of sampling the rows is not included in {error_bar}.")

    @property
    def room(self) -> float:
        """How many more rows may be predicted."""
        return self.settings.max_predictions - self.rows_predicted

    def afford(self, total: int, less: str | None = None) -> None:
        """Refuse a call that would go over the limit, before any of the work is done.

        `less` says how to ask for fewer predictions, and holds for the rest of the call.
        """
        needed, limit = self.rows_predicted + total, self.settings.max_predictions
        self._less = less = less or self._less
        if self._job and self._job.stands_for > 1:
            needed, less = needed * self._job.stands_for, f"{self._job.less}, {less}"
        if needed > limit:
            about = f"{needed:,}" if needed < 10**15 else f"about 10^{len(str(needed)) - 1}"
            raise ValueError(
                f"This call would predict {about} rows, and the limit is {limit:,.0f}. Ask for "
                f"less ({less}), or raise the limit: with xk.settings(max_predictions=...). "
                f"{self.advice}".rstrip()
            )
        self.expect(total)

    def expect(self, work: float) -> Advance:
        """Make room in the bar for work that takes about as long as so many predictions."""
        self._bar.total = max(self._bar.total or 0, self._done + work)
        return lambda share: self.advance(share * work)

    def show_bar(self) -> None:
        """Show the bar now, before a long step during which it cannot move."""
        self._bar.delay = 0
        self._bar.refresh()

    def count(self, rows: int) -> None:
        """Record that so many rows were predicted."""
        self.rows_predicted += rows
        self.advance(rows)

    def absorb(self, other: "Ledger") -> None:
        """Count as ours the work of a run on a refitted model."""
        self.chosen, self.scale = other.chosen, other.scale
        self.notes += other.notes
        self.count(other.rows_predicted)

    def advance(self, work: float) -> None:
        """Move the bar on by work that took about as long as so many predictions."""
        self._done += work
        self._bar.total = max(self._bar.total, self._done)
        self._bar.update(work)
        if self._job and work:
            self._job.show(self._done / self._bar.total)

    def report(self) -> Report:
        """End the call, and give the fields that every result has."""
        self._bar.close()
        notes = tuple(dict.fromkeys(self.notes))
        return Report(
            output=self.chosen, scale=self.scale, notes=notes, rows_predicted=self.rows_predicted
        )
