"""What is known of each sample, in the terms of the model's nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.dataset import Dataset
from pbnflow.data.design import named_columns, select
from pbnflow.data.matching import sample_names
from pbnflow.data.sheets import Sheet
from pbnflow.errors import InputError, listing
from pbnflow.patients.levels import levels_of
from pbnflow.patients.mutations import read_mutations
from pbnflow.patients.nodes import NodeGenes, NodeMatch

_DECIMALS = 8  # so that a saved table gives back the very values


@dataclass(frozen=True, eq=False)
class Profiles:
    samples: pd.DataFrame
    """`sample`, `cohort` and `subject`, in the order of the names."""
    nodes: pd.DataFrame
    """Each `node`, the genes that give its `expression` and `mutations`, and `matched_by`."""
    settings: pd.DataFrame
    """`sample`, `node`, its `level`, and the value at which it is `held`, where either is known."""
    markers: pd.DataFrame
    """`sample`, `kind` (expression or mutation), `gene` and `value`: all that the model is told."""

    @property
    def names(self) -> list[str]:
        return self.samples["sample"].tolist()


@dataclass(frozen=True, eq=False)
class _Layer:
    """One kind of data."""

    values: pd.DataFrame  # samples by genes
    matches: Sequence[NodeMatch]

    def by_node(self) -> pd.DataFrame:
        means = {match.node: self.values[list(match.genes)].mean(axis=1) for match in self.matches}
        return pd.DataFrame(means, self.values.index)


_NO_DATA = _Layer(pd.DataFrame(), [])


def profiles_of(
    node_genes: NodeGenes,
    dataset: Dataset | None,
    mutations: Sheet | None,
    sheet: Sheet | None,
    design: Design,
) -> tuple[Profiles, list[str]]:
    """With notes. The `dataset` says which samples are in use; without one, the `sheet` does."""
    expression, mutated, notes = _NO_DATA, _NO_DATA, list[str]()
    known = list(dataset.samples.index) if dataset else []
    if dataset:
        expression = _expression(dataset, node_genes, notes)
    if mutations:
        values, matches, remarks = read_mutations(mutations, known, node_genes)
        mutated = _Layer(values, matches)
        notes += remarks
    samples = dataset.samples if dataset else _selected(mutated.values.index, sheet, design, notes)
    samples = samples[["cohort", "subject"]].sort_index()
    if mutations:
        mutated = _aligned(mutated, samples.index, notes)

    layers = {"expression": expression, "mutation": mutated}
    columns = {"level": expression.by_node(), "held": _holds(mutated, notes)}
    settings = pd.DataFrame({name: _long(table, "node") for name, table in columns.items()})
    markers = {kind: _long(layer.values, "gene") for kind, layer in layers.items() if layer.matches}
    profiles = Profiles(
        samples=samples.reset_index(names="sample"),
        nodes=_node_table(node_genes, expression, mutated, notes),
        settings=settings.dropna(how="all").round(_DECIMALS).reset_index(),
        markers=pd.concat(markers, names=["kind"]).round(_DECIMALS).reset_index(name="value"),
    )
    return profiles, notes


def _long(table: pd.DataFrame, columns: str) -> pd.Series:
    index = pd.MultiIndex.from_product([table.index, table.columns], names=["sample", columns])
    return pd.Series(table.to_numpy(float).ravel(), index)


def _expression(dataset: Dataset, node_genes: NodeGenes, notes: list[str]) -> _Layer:
    notes += dataset.notes
    found = node_genes.matches(list(dataset.values.index))
    genes = list(dict.fromkeys(gene for match in found for gene in match.genes))
    levels = levels_of(dataset, genes)
    if flat := [gene for gene in genes if gene not in levels]:
        notes.append(f"These genes barely differ between the samples: {listing(flat, 30)}.")
    varying = (m._replace(genes=tuple(g for g in m.genes if g in levels)) for m in found)
    if not (matches := [match for match in varying if match.genes]):
        raise InputError(
            f"No node ({listing(node_genes.network.nodes, 6)}) matches a gene that varies in the "
            f"table ({listing(dataset.values.index, 6)}). Say in node_genes which genes each "
            "node stands for."
        )
    return _Layer(levels, matches)


def _selected(
    names: pd.Index, sheet: Sheet | None, design: Design, notes: list[str]
) -> pd.DataFrame:
    """The sheet's samples that have a row of mutations, under the names that they have there."""
    if sheet is None:
        if named_columns(design):
            raise InputError(f"{listing(named_columns(design))} must be in a sheet: give samples.")
        return pd.DataFrame({"cohort": "source", "subject": names}, names)
    located = sample_names(sheet, list(names), design.sample_column)
    samples = select(sheet, located.by_line, design).samples
    positions = located.by_line[samples.index].map(located.positions)
    if len(absent := located.by_line[samples.index][positions.isna()]):
        notes.append(f"Left out {len(absent)} sample(s) with no mutations: {listing(absent)}.")
    samples = samples[positions.notna()].set_axis(names[positions.dropna().astype(int)])
    if samples.cohort.nunique() < (2 if design.cohorts else 1):
        raise InputError(
            f"{sheet.origin}: the mutations lack all the samples in use, or those of one cohort "
            f"({listing(absent, 6)}). They have {listing(names, 6)}. Use the same names in both."
        )
    return samples


def _aligned(mutated: _Layer, samples: pd.Index, notes: list[str]) -> _Layer:
    rows = mutated.values.index
    if not samples.isin(rows).any():
        raise InputError(
            f"mutations: its samples ({listing(rows, 6)}) are not those of the counts "
            f"({listing(samples, 6)}). Use the same names in both."
        )
    if len(absent := samples.difference(rows)):
        notes.append(
            f"{len(absent)} sample(s) have no row of mutations, and are modelled with none: "
            f"{listing(absent)}."
        )
    if len(others := rows.difference(samples)):
        notes.append(
            f"{len(others)} row(s) of mutations are of no sample in use: {listing(others)}."
        )
    return _Layer(mutated.values.reindex(samples), mutated.matches)


def _holds(mutated: _Layer, notes: list[str]) -> pd.DataFrame:
    """A node is held where those of its genes that are mutated agree."""
    means = mutated.by_node()
    torn = _long(means, "node").loc[lambda mean: (mean > 0) & (mean < 1)]
    if len(torn):
        places = (f"{node} in {sample}" for sample, node in torn.index)
        notes.append(f"Nodes with one gene lost and another active stay free: {listing(places)}.")
    return means.where(means.isin([0, 1]))


def _node_table(
    node_genes: NodeGenes, expression: _Layer, mutated: _Layer, notes: list[str]
) -> pd.DataFrame:
    table = pd.DataFrame({"node": node_genes.network.nodes})
    for column, layer in (("expression", expression), ("mutations", mutated)):
        genes = {match.node: ",".join(match.genes) for match in layer.matches}
        table[column] = [genes.get(node, "") for node in table.node]
    clues = {match.node: match.matched_by for match in (*mutated.matches, *expression.matches)}
    table["matched_by"] = [clues.get(node, "") for node in table.node]
    if unmapped := [node for node in table.node if node not in clues]:
        notes.append(
            f"{len(unmapped)} of {len(table)} nodes are unmapped, and alike in every sample: "
            f"{listing(unmapped, 30)}."
        )
    return table
