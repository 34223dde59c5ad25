"""The order in which to sum genes out, and what that will cost."""

from collections.abc import Collection
from typing import NamedTuple

from pbnflow.network.model import Network

_BEAM = 6


class Order(NamedTuple):
    nodes: tuple[str, ...]
    work: float  # multiply-adds in one expectation, at most


class _Prefix(NamedTuple):
    merit: float
    work: float
    laws: float  # distinct joint laws of the genes so far, at most
    read: int  # their regulators, as a bit set
    done: int
    nodes: tuple[str, ...]


def elimination_order(network: Network, skipped: Collection[str] = ()) -> Order:
    """A beam search for genes that share regulators, or have few distinct chances, first."""
    genes = []
    for node in network.nodes:
        if node not in skipped:
            rule = network.rule(node)
            reads = sum(1 << network.index[name] for name in rule.regulators)
            chances = set(rule.chances.tolist()) if len(rule.regulators) <= 12 else {0, 0.5, 1}
            uncertain = len(chances - {0, 1}) / len(chances)
            genes.append((node, 1 << network.index[node], reads, len(chances), uncertain))

    beam = [_Prefix(0, 0, 1, 0, 0, ())]
    for left in reversed(range(len(genes))):
        longer: dict[int, _Prefix] = {}
        for _, work, laws, read, done, nodes in beam:
            for node, bit, reads, kinds, uncertain in genes:
                if not done & bit:
                    contexts = 2.0 ** (read | reads).bit_count()
                    now = min(laws * kinds, contexts)
                    total = work + now * uncertain * 2.0**left
                    # Regulators read so far bound the laws to come, so they count as well.
                    merit = total + (now * contexts) ** 0.5 * 2.0**left * 4
                    if done | bit not in longer or merit < longer[done | bit].merit:
                        prefix = _Prefix(
                            merit, total, now, read | reads, done | bit, (*nodes, node)
                        )
                        longer[done | bit] = prefix
        beam = sorted(longer.values())[:_BEAM]
    return Order(beam[0].nodes, beam[0].work)
