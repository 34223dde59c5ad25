"""Policies and Q-tables on disk: NumPy archives with a JSON header, read without unpickling."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from pbnflow.control.indexing import StateIndex
from pbnflow.control.policy import NeuralPolicy, Policy, TablePolicy
from pbnflow.control.qlearning.table import QTable
from pbnflow.errors import InputError
from pbnflow.files import StrPath, replacing

FORMAT_VERSION = 1
Arrays = dict[str, NDArray[Any]]
# What NumPy, zipfile and the checks below raise on a damaged archive.
_FAULTS = (
    *(OSError, EOFError, BadZipFile, zlib.error, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, SyntaxError, TokenError),
)


def _save(path: StrPath, kind: str, saved: Policy | QTable, arrays: Arrays) -> None:
    header = {
        "version": FORMAT_VERSION,
        "kind": kind,
        "nodes": saved.nodes,
        "actions": saved.actions,
    }
    members: dict[str, Any] = {"header": np.array(json.dumps(header)), **arrays}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **members)


@contextmanager
def _opened(path: StrPath, what: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").item())
        if header["version"] > FORMAT_VERSION:
            raise InputError(f"{path} has format version {header['version']}. Upgrade pbnflow.")
        yield header, arrays
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file. Check the path.") from error
    except _FAULTS as error:
        raise InputError(f"{path} is damaged, or is not a {what} saved by pbnflow.") from error


def save_policy(policy: Policy, path: StrPath) -> None:
    check_replaceable(path)
    if isinstance(policy, NeuralPolicy):
        _save(path, "neural", policy, {f"layer_{k}": a for k, a in enumerate(policy.layers)})
    elif isinstance(policy, TablePolicy):
        arrays: Arrays = {"columns": policy.index.columns, "table": policy.table}
        if policy.index.listed is not None:
            arrays["states"] = np.packbits(policy.index.listed, axis=1)
        _save(path, "table", policy, arrays)
    else:
        raise InputError(f"{path}: only table and neural policies can be saved.")


def _require(sound: bool | np.bool_) -> None:
    if not sound:
        raise ValueError("the members do not fit together")


def _neural(nodes: list[str], actions: list[str], arrays: Arrays) -> NeuralPolicy:
    layers = [arrays[f"layer_{k}"] for k in range(len(arrays))]
    policy = NeuralPolicy(nodes, actions, layers)
    scores = policy.scores(np.zeros((1, len(nodes)), np.uint8), 0)
    _require(scores.shape == (1, len(actions)) and np.isfinite(scores).all())
    return policy


def _table(nodes: list[str], actions: list[str], arrays: Arrays) -> TablePolicy:
    columns, table, listed = arrays["columns"], arrays["table"], None
    if "states" in arrays:
        listed = np.unpackbits(arrays["states"], axis=1, count=len(columns))
    index = StateIndex(columns, len(nodes), listed)
    states = 2 ** len(columns) if listed is None else len(listed)
    _require(columns.dtype.kind in "iu" and set(columns.tolist()) <= set(range(len(nodes))))
    _require(table.dtype.kind in "iu" and table.shape[1:] == (states,))
    _require(table.min() >= 0 and table.max() < len(actions))
    return TablePolicy(nodes, actions, index, table)


def load_policy(path: StrPath) -> Policy:
    with _opened(path, "policy") as (header, arrays):
        build = _neural if header["kind"] == "neural" else _table
        return build(header["nodes"], header["actions"], arrays)


def check_replaceable(path: StrPath) -> None:
    """A policy may replace an earlier policy, and nothing else."""
    if Path(path).exists():
        try:
            load_policy(path)
        except InputError:
            raise InputError(
                f"{path} exists and is not a policy, so it stays as it is. Choose another name."
            ) from None


def save_q_table(table: QTable, path: StrPath) -> None:
    arrays: Arrays = {"rows": table.rows, "values": table.values, "visits": table.visits}
    _save(path, "q_table", table, {"states": np.packbits(table.states, axis=1), **arrays})


def load_q_table(path: StrPath) -> QTable:
    with _opened(path, "Q-table") as (header, arrays):
        nodes, actions = tuple(header["nodes"]), tuple(header["actions"])
        states = np.unpackbits(arrays["states"], axis=1, count=len(nodes))
        rows, values = arrays["rows"], arrays["values"]
        # The learner's kernel checks no bounds.
        _require(rows.ndim == 2 and len(rows) == len(states) and rows.max(initial=-1) < len(values))
        _require(values.shape == (len(arrays["visits"]), len(actions)))
        return QTable(nodes, actions, states, rows, values, arrays["visits"])
