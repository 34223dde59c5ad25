"""Writing a deterministic network as SBML-qual."""

import html
from collections.abc import Mapping

from pbnflow.network.expression import Expression, Gate
from pbnflow.network.formats import details
from pbnflow.network.formats.limits import identifiers, require_deterministic
from pbnflow.network.model import Network


def _formula(expression: Expression, ids: Mapping[str, str]) -> str:
    if not isinstance(expression, Gate):
        is_constant = isinstance(expression, bool)
        return str(expression).lower() if is_constant else f"{ids[str(expression)]} == 1"
    name = {"!": "not", "&": "and", "|": "or"}[expression.operator]
    return f"{name}({', '.join(_formula(part, ids) for part in expression.operands)})"


def write(network: Network) -> str:
    import libsbml

    require_deterministic(network, "SBML-qual")
    constants = "true false pi exponentiale avogadro time inf infinity nan notanumber cell"
    ids = identifiers(network, [*constants.split(), "and", "or", "not"])
    document = libsbml.SBMLDocument(libsbml.QualPkgNamespaces(3, 1))
    document.setPackageRequired("qual", True)
    model = document.createModel()
    if comments := details.comments(network):
        paragraphs = "".join(f"<p>{html.escape(comment)}</p>" for comment in comments)
        model.setNotes(f'<body xmlns="http://www.w3.org/1999/xhtml">{paragraphs}</body>')
    cell = model.createCompartment()
    cell.setId("cell")
    cell.setConstant(True)
    qual = model.getPlugin("qual")
    for node, identifier in ids.items():
        species = qual.createQualitativeSpecies()
        species.setId(identifier)
        species.setName(node)
        species.setCompartment("cell")
        species.setMaxLevel(1)
        species.setConstant(node in network.inputs)
    for gene, rule in network.rules.items():
        transition = qual.createTransition()
        transition.setId(f"_to_{ids[gene]}")
        for regulator in rule.regulators:
            source = transition.createInput()
            source.setQualitativeSpecies(ids[regulator])
            source.setTransitionEffect(libsbml.INPUT_TRANSITION_EFFECT_NONE)
        output = transition.createOutput()
        output.setQualitativeSpecies(ids[gene])
        output.setTransitionEffect(libsbml.OUTPUT_TRANSITION_EFFECT_ASSIGNMENT_LEVEL)
        transition.createDefaultTerm().setResultLevel(int(rule.functions[0] is True))
        if not isinstance(rule.functions[0], bool):
            term = transition.createFunctionTerm()
            term.setResultLevel(1)
            term.setMath(libsbml.parseL3Formula(_formula(rule.functions[0], ids)))
    return libsbml.writeSBMLToString(document)
