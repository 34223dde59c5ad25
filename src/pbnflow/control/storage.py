"""Policies and Q-tables on disk: NumPy archives with a JSON header, read without unpickling."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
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
    except (OSError, ValueError, LookupError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"{path} is damaged, or is not a {what} saved by pbnflow.") from error


def save_policy(policy: Policy, path: StrPath) -> None:
    if isinstance(policy, NeuralPolicy):
        _save(path, "neural", policy, {f"layer_{k}": a for k, a in enumerate(policy.layers)})
    elif isinstance(policy, TablePolicy):
        arrays: Arrays = {"columns": policy.index.columns, "table": policy.table}
        if policy.index.listed is not None:
            arrays["states"] = np.packbits(policy.index.listed, axis=1)
        _save(path, "table", policy, arrays)
    else:
        raise InputError(f"{path}: only table and neural policies can be saved.")


def load_policy(path: StrPath) -> Policy:
    with _opened(path, "policy") as (header, arrays):
        nodes, actions = header["nodes"], header["actions"]
        if header["kind"] == "neural":
            return NeuralPolicy(nodes, actions, [arrays[f"layer_{k}"] for k in range(len(arrays))])
        columns, listed = arrays["columns"], None
        if "states" in arrays:
            listed = np.unpackbits(arrays["states"], axis=1, count=len(columns))
        return TablePolicy(nodes, actions, StateIndex(columns, len(nodes), listed), arrays["table"])


def save_q_table(table: QTable, path: StrPath) -> None:
    arrays: Arrays = {"rows": table.rows, "values": table.values, "visits": table.visits}
    _save(path, "q_table", table, {"states": np.packbits(table.states, axis=1), **arrays})


def load_q_table(path: StrPath) -> QTable:
    with _opened(path, "Q-table") as (header, arrays):
        nodes, actions = tuple(header["nodes"]), tuple(header["actions"])
        states = np.unpackbits(arrays["states"], axis=1, count=len(nodes))
        rows, values = arrays["rows"], arrays["values"]
        # The learner's kernel checks no bounds.
        if len(rows) != len(states) or rows.max(initial=-1) >= len(values):
            raise ValueError("the rows point past the values")
        return QTable(nodes, actions, states, rows, values, arrays["visits"])
