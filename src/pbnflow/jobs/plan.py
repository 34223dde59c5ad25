"""What a config asks of the workflow: its analyses, their files, and each rule's settings.

Snakemake reads this on every start, so it imports nothing heavy.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pbnflow.config.analysis import Analysis
from pbnflow.config.base import Settings, files_in
from pbnflow.config.file import read_config, reread
from pbnflow.config.workflow import Config, Experiment
from pbnflow.data import sources
from pbnflow.data.download import locate_model
from pbnflow.errors import InputError
from pbnflow.files import BUNDLE
from pbnflow.jobs.content import content_hash, public_file_hash
from pbnflow.jobs.fingerprint import fingerprint
from pbnflow.jobs.messages import say

DOWNLOADED = "results/downloads"
_MODEL_SETTINGS = {"source": "model", "reference": "reference_model"}
_ANNOTATIONS = sources.ANNOTATION, sources.MOUSE_ANNOTATION  # steps fetch these if IDs need them
_MABOSS_PARTNERS = {".bnd": ".cfg", ".cfg": ".bnd"}


class WorkflowPlan:
    def __init__(self, given: Mapping[str, Any], files: Iterable[Path] = ()) -> None:
        """From Snakemake's config and the files that it came from. A bad one ends the run."""
        try:
            if not os.access(".", os.W_OK):
                raise InputError(f"Cannot write to {Path.cwd()}. Run in a folder where you can.")
            self.config = Config.checked(_with_default_work(reread(given, files)))
            self.analyses, self.experiments = self.config.analyses, self.config.reachability
            for name in self.names:
                self._check_files(name)
        except InputError as error:
            say(str(error))
            sys.exit(1)
        self.seed, self.downloads = self.config.seed, self.config.downloads
        self.any_experiment = _one_of(self.experiments)

    @property
    def names(self) -> list[str]:
        return [*self.analyses, *self.experiments]

    def any_of(self, condition: Callable[[Analysis], object] = lambda analysis: True) -> str:
        """A wildcard constraint that matches the analyses which meet the condition."""
        return _one_of(name for name, analysis in self.analyses.items() if condition(analysis))

    def step(
        self, module: str, *settings: str | type[Settings], without: Sequence[str] = ()
    ) -> Callable[[Any], dict[str, Any]]:
        """A rule's `params.step`: what it runs, and all that it must run again for.

        A setting is a name such as `rules` or `genes.top`, or a class, for all of its fields.
        The rule's first wildcard names the analysis or experiment that they are taken from.
        """
        names = [name for setting in settings for name in _field_names(setting)]

        def of(wildcards: Any) -> dict[str, Any]:
            step: dict[str, Any] = {"module": module, "code": fingerprint(module)}
            if names:
                owner = self._owner(wildcards[0])
                chosen, left_out = _selection(names), _selection(without)
                step["settings"] = owner.model_dump(mode="json", include=chosen, exclude=left_out)
                step["content"] = [content_hash(path) for path in _user_files(owner, names)]
            if "translate_ids" in names:
                step["annotations"] = [public_file_hash(file) for file in _ANNOTATIONS]
            return step

        return of

    def download_hash(self, wildcards: Any) -> str:
        return public_file_hash(wildcards.file, self.downloads, DOWNLOADED)

    def inputs(self, name: str) -> list[str]:
        """Every file that an analysis or experiment starts from."""
        owner = self._owner(name)
        files = [_model_file(model) for model in _models(owner, _MODEL_SETTINGS.values())]
        if isinstance(owner, Analysis):
            files += [*self.tables(name).values(), *self.priors(name)]
        return list(dict.fromkeys([*files, *self.user_files(name)]))

    def user_files(self, name: str) -> list[str]:
        """The files and folders that its settings name."""
        owner = self._owner(name)
        return _user_files(owner, _field_names(type(owner)))

    def tables(self, name: str) -> dict[str, str]:
        """An analysis's counts and sample sheet."""
        analysis = self.analyses[name]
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
        analysis = self.analyses[name]
        pathways = [_downloaded(sources.kgml_name(pathway)) for pathway in analysis.genes.pathway]
        simulated = [f"results/{name}/simulated/candidates.txt"] if analysis.simulate else []
        return [*pathways, *analysis.genes.prior, *simulated]

    def given_model(self, name: str, cohort: str = "source") -> str:
        return _model_file(getattr(self._owner(name), _MODEL_SETTINGS[cohort]))

    def models(self, name: str) -> dict[str, str]:
        """An analysis's networks under results/, by cohort."""
        analysis = self.analyses[name]
        has_reference = analysis.reference_model if analysis.model else analysis.cohorts
        cohorts = ["source", "reference"] if has_reference else ["source"]
        return {cohort: f"results/{name}/models/{cohort}.bn" for cohort in cohorts}

    def _owner(self, name: str) -> Analysis | Experiment:
        return self.analyses.get(name) or self.experiments[name]

    def _folder(self, name: str) -> str:
        return f"results/{name}" if name in self.analyses else f"results/reachability/{name}"

    def _check_files(self, name: str) -> None:
        # One analysis may start from another's results, which need not exist yet.
        to_come = [DOWNLOADED, *(self._folder(other) for other in self.names if other != name)]
        for path in map(Path, self.user_files(name)):
            if not path.exists() and not any(map(path.is_relative_to, to_come)):
                raise InputError(f"{name}: there is no file {path}. Paths start from {Path.cwd()}.")
            if path.resolve().is_relative_to(Path(self._folder(name)).resolve()):
                raise at_risk(name, path)


def at_risk(name: str, path: Path) -> InputError:
    return InputError(
        f"{name}: the input {path} lies where the run writes its results, and could be lost. "
        "Move it out of results/, and change its path in the config."
    )


def _with_default_work(config: dict[str, Any]) -> dict[str, Any]:
    """A config that names no work of its own reproduces the papers."""
    if config.keys() & {"analyses", "reachability"}:
        return config
    return read_config(BUNDLE / "config" / "config.yaml") | config


def _field_names(setting: str | type[Settings]) -> list[str]:
    return [setting] if isinstance(setting, str) else list(setting.model_fields)


def _selection(names: Iterable[str]) -> dict[str, Any]:
    """Names such as `genes.top`, in the form of pydantic's `include` and `exclude`."""
    selection: dict[str, Any] = {}
    for name in names:
        field, _, part = name.partition(".")
        if not part:
            selection[field] = True
        elif selection.get(field) is not True:
            selection.setdefault(field, set()).add(part)
    return selection


def _models(owner: Settings, names: Iterable[str]) -> list[str]:
    given = (vars(owner).get(name) for name in names if name in _MODEL_SETTINGS.values())
    return [model for model in given if model]


def _user_files(owner: Settings, names: Sequence[str]) -> list[str]:
    files = []
    for model in _models(owner, names):
        if model not in sources.PUBLISHED:
            files += _with_partner(locate_model(model))
    for name in names:
        field, _, part = name.partition(".")
        value = getattr(owner, field)
        files += files_in(getattr(value, part) if part and value else value)
    return files


def _with_partner(model: str) -> list[str]:
    """A MaBoSS model is two files."""
    path = Path(model)
    partner = path.with_suffix(_MABOSS_PARTNERS.get(path.suffix.lower(), path.suffix))
    return [model, str(partner)] if partner != path and partner.exists() else [model]


def _downloaded(name: str) -> str:
    return f"{DOWNLOADED}/{name}"


def _model_file(model: str) -> str:
    published = sources.PUBLISHED.get(model)
    return _downloaded(published) if published else locate_model(model)


def _one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. Names hold no character that is special to it."""
    return "|".join(names) or "(?!)"
