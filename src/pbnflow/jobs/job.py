"""What a step is given: its files, its typed settings and a way to speak to the user."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pbnflow.config.analysis import Analysis
from pbnflow.config.workflow import Experiment
from pbnflow.files import write_text
from pbnflow.jobs.messages import VERDICT, say


class Named(dict[str, Any]):
    """A rule's inputs, outputs, params or wildcards, by their names in the rule."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The rule gives no {name!r}, only {list(self)}.")
        return self[name]


@dataclass(frozen=True)
class Job:
    input: Named
    output: Named
    params: Named
    wildcards: Named
    threads: int
    log_file: Path
    folder: Path  # of the run; paths start from it

    @classmethod
    def of(cls, order: dict[str, Any]) -> Self:
        return cls(
            input=Named(order["input"]),
            output=Named(order["output"]),
            params=Named(order["params"]),
            wildcards=Named(order["wildcards"]),
            threads=order["threads"],
            log_file=Path(order["log"]),
            folder=Path(order["folder"]),
        )

    @cached_property
    def analysis(self) -> Analysis:
        """The settings that the rule lists. Reading any other raises AttributeError."""
        return Analysis.partial(self.params.step["settings"])

    @cached_property
    def experiment(self) -> Experiment:
        """Likewise, in a rule of a reachability experiment."""
        return Experiment.partial(self.params.step["settings"])

    def log(self, text: str) -> None:
        with suppress(OSError), self.log_file.open("a", encoding="utf-8") as file:
            print(text, file=file)

    def say(self, text: str) -> None:
        say(text, about=next(iter(self.wildcards.values()), ""))
        self.log(text)

    def note(self, notes: Sequence[str]) -> None:
        """Show notes, and keep them for the report in the rule's `notes` output."""
        lines = [" ".join(note.split()) for note in notes]
        for line in lines:
            self.say(line)
        write_text(self.output.notes, "".join(f"{line}\n" for line in lines))

    def conclude(self, headline: str) -> None:
        """Give the analysis's answer, with which the run will end."""
        self.log(VERDICT + " ".join(headline.split()))
