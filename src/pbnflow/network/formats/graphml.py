"""The wiring diagram as GraphML, for Cytoscape."""

from pbnflow.network.expression import to_text
from pbnflow.network.model import Network
from pbnflow.network.wiring import edges


def write(network: Network) -> str:
    import networkx as nx

    graph = nx.DiGraph()
    for node in network.nodes:
        choices = network.rules[node].choices if node in network.rules else []
        rule = "; ".join(f"{to_text(function)} ({p:.6g})" for function, p in choices)
        graph.add_node(node, name=node, input=node in network.inputs, rule=rule)
    for edge in edges(network):
        graph.add_edge(
            edge.regulator, edge.gene, sign=edge.sign, influence=edge.influence, effect=edge.effect
        )
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_graphml(graph), ""])
