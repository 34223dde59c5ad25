"""Splitting numbered pieces of work, such as resamples, among jobs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shares:
    total: int
    jobs: int

    @property
    def parts(self) -> range:
        return range(min(self.jobs, self.total))

    def numbers(self, part: int | str) -> list[int]:
        """The pieces that fall to one job."""
        index, count = int(part), len(self.parts)
        return list(range(self.total * index // count, self.total * (index + 1) // count))
