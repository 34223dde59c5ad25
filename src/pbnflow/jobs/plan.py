"""What a config asks of the workflow: its analyses, their files, and each rule's settings.

Snakemake reads this on every start, so it imports nothing heavy.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from pbnflow.config.control import Control
from pbnflow.config.data import Design
from pbnflow.config.workflow import BUNDLE, Analysis, Config, Experiment
from pbnflow.data import sources
from pbnflow.errors import InputError

CONTROL, DESIGN = tuple(Control.model_fields), tuple(Design.model_fields)
COHORTS = {"source": "model", "reference": "reference_model"}
# One output of each rule is enough to wait for it.
_RESULTS = [
    *("summary.json", "problem.json", "target.json", "attractors.tsv", "edges.tsv"),
    *("policies.tsv", "priming.tsv", "shap_trajectory.tsv"),
]
_DATA_RESULTS = ["samples.tsv", "pca.tsv", "genes.tsv", "thresholds.tsv", "rule_fit.tsv"]


def _downloaded(name: str) -> str:
    return f"results/downloads/{name}"


def _model_file(model: str) -> str:
    published = sources.PUBLISHED.get(model)
    return _downloaded(published) if published else sources.locate_model(model)


def _one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. Names hold no character that is special to it."""
    return "|".join(names) or "(?!)"


class Plan:
    def __init__(self, given: Mapping[str, Any], default: str) -> None:
        """The default file is read only if the given config names no work of its own."""
        if not os.access(".", os.W_OK):
            sys.exit(f"pbnflow: cannot write to {Path.cwd()}. Run in a folder where you can.")
        if not given.keys() & {"analyses", "reachability"}:
            given = yaml.safe_load(Path(default).read_text(encoding="utf-8")) | given
        try:
            self.config = Config.checked(given)
            self._check_files()
        except InputError as error:
            sys.exit(f"pbnflow: the config was refused.\n{error}")
        self.analyses, self.experiments = self.config.analyses, self.config.reachability
        self.seed, self.downloads = self.config.seed, self.config.downloads
        self.claims = str(BUNDLE / "resources" / "claims.tsv")
        self.any_analysis, self.any_experiment = _one_of(self.analyses), _one_of(self.experiments)
        self.given_models = _one_of(name for name, a in self.analyses.items() if a.model)
        self.from_data = _one_of(name for name, a in self.analyses.items() if not a.model)

    def _check_files(self) -> None:
        for name in [*self.config.analyses, *self.config.reachability]:
            for path in self.inputs(name):
                if not path.startswith("results/") and not Path(path).is_file():
                    raise InputError(
                        f"{name}: there is no file {path}. Paths start from {Path.cwd()}."
                    )

    def settings(self, *names: str) -> Callable[[Any], dict[str, Any]]:
        """A `params` function that gives a rule these settings, such as `genes.top`, alone."""

        def of(wildcards: Any) -> dict[str, Any]:
            owner, chosen = self._owner(wildcards[0]), {}
            for name in names:
                *parents, last = name.split(".")
                value = getattr(owner, parents[0]) if parents else owner
                chosen[last] = value.plain(last).get(last, getattr(value, last))
            return chosen

        return of

    def tables(self, name: str) -> dict[str, str]:
        """An analysis's counts and sample sheet."""
        analysis = self.config.analyses[name]
        if analysis.simulate:
            return {kind: f"results/{name}/simulated/{kind}.tsv" for kind in ("counts", "samples")}
        files = {"counts": analysis.counts, "samples": analysis.samples}
        if series := analysis.geo:
            files["counts"] = _downloaded(sources.counts_name(series))
            files["annotation"] = _downloaded(sources.ANNOTATION)
            if not analysis.samples:
                files["soft"] = _downloaded(sources.soft_name(series))
        return {role: path for role, path in files.items() if path}

    def priors(self, name: str) -> list[str]:
        analysis = self.config.analyses[name]
        pathways = [_downloaded(sources.kgml_name(pathway)) for pathway in analysis.genes.pathway]
        simulated = [f"results/{name}/simulated/candidates.txt"] if analysis.simulate else []
        return [*pathways, *analysis.genes.prior, *simulated]

    def given_model(self, name: str, cohort: str = "source") -> str:
        return _model_file(getattr(self._owner(name), COHORTS[cohort]))

    def earlier_table(self, name: str) -> list[str]:
        transfer = self.config.reachability[name].transfer
        return [transfer.from_table] if transfer and transfer.from_table else []

    def _owner(self, name: str) -> Analysis | Experiment:
        return self.config.analyses.get(name) or self.config.reachability[name]

    def inputs(self, name: str) -> list[str]:
        """Every file that an analysis or experiment starts from."""
        owner = self._owner(name)
        if isinstance(owner, Experiment):
            return [self.given_model(name), *self.earlier_table(name)]
        if owner.model:
            return [self.given_model(name, cohort) for cohort in self.models(name)]
        return [*self.tables(name).values(), *self.priors(name)]

    def models(self, name: str) -> dict[str, str]:
        analysis = self.config.analyses[name]
        cohorts = ["source"] if analysis.model and not analysis.reference_model else COHORTS
        return {cohort: f"results/{name}/models/{cohort}.bn" for cohort in cohorts}

    def agents(self, name: str) -> list[str]:
        """PPO's policies; the first has no number."""
        return ["ppo", *(f"ppo_{k}" for k in range(2, self.analyses[name].ppo.seeds + 1))]

    def start_samples(self, name: str) -> list[str]:
        """The tables that give the starts, if those are the source cohort's own samples."""
        analysis = self.analyses[name]
        from_samples = not analysis.model and analysis.start in (None, "samples")
        return [f"results/{name}/{table}.tsv" for table in ("bits", "samples") if from_samples]

    def results(self, name: str) -> list[str]:
        """The files that an analysis's report is drawn from."""
        analysis = self.analyses[name]
        files = _RESULTS + _DATA_RESULTS * (not analysis.model)
        files += ["recovery.tsv", "recovery.json"] * bool(analysis.simulate)
        return [f"results/{name}/{file}" for file in files]

    def gathered(self, name: str, outputs: Mapping[str, str]) -> dict[str, list[str]]:
        """Each of a split rule's outputs, from all of its jobs."""
        return {
            role: [str(path).format(study=name, experiment=name, part=k) for k in self._parts(name)]
            for role, path in outputs.items()
        }

    def _parts(self, name: str) -> range:
        """The jobs that share an analysis's resamples, or an experiment's repetitions."""
        owner = self._owner(name)
        if isinstance(owner, Experiment):
            return range(min(owner.jobs, owner.repetitions))
        return range(min(owner.evidence.jobs, owner.evidence.resamples))

    def share(self, wildcards: Any) -> list[int]:
        """The numbers of the resamples or repetitions that fall to one job."""
        name, part = wildcards[0], int(wildcards.part)
        owner, jobs = self._owner(name), len(self._parts(name))
        total = owner.repetitions if isinstance(owner, Experiment) else owner.evidence.resamples
        return list(range(total * part // jobs, total * (part + 1) // jobs))
