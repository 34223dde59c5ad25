"""Reading SBML-qual. A species with several levels becomes one Boolean node a level."""

import html
import logging
import re
from collections.abc import Mapping
from typing import Any

from pbnflow.errors import InputError, listing
from pbnflow.network.expression import folded
from pbnflow.network.formats import details
from pbnflow.network.formats.cases import Cases, chosen, constant, where
from pbnflow.network.formats.inputs import with_inputs
from pbnflow.network.formats.sbml.mathml import value_of
from pbnflow.network.formats.sbml.species import Species, genes_of, species_of
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule


def _require_logical(transition: Any) -> None:
    import libsbml

    uses = [one.getTransitionEffect() for one in transition.getListOfInputs()]
    makes = [one.getTransitionEffect() for one in transition.getListOfOutputs()]
    if (
        libsbml.INPUT_TRANSITION_EFFECT_CONSUMPTION in uses
        or libsbml.OUTPUT_TRANSITION_EFFECT_PRODUCTION in makes
    ):
        raise InputError("production and consumption, as in a Petri net, cannot be represented")


def _require_known_levels(term: Any, unbounded: Mapping[str, Species]) -> None:
    """A species with no maxLevel is taken for Boolean only while no rule says otherwise."""
    import libsbml

    formula = libsbml.formulaToL3String(term.getMath())
    for key, sign, level in re.findall(r"(\w+) (==|>=|>|!=) (\d+)", formula):
        if key in unbounded and int(level) + (sign == ">") > unbounded[key].top:
            raise InputError(
                f"`{key} {sign} {level}` makes {unbounded[key].name} multi-valued, but it has no "
                "maxLevel. Give it one"
            )


def _target(
    transition: Any, levels: Mapping[str, Cases], unbounded: Mapping[str, Species]
) -> Cases:
    """The level that a transition asks for."""
    _require_logical(transition)
    if not transition.isSetDefaultTerm():
        raise InputError("its transition has function terms but no defaultTerm. Add one")
    inputs = [one for one in transition.getListOfInputs() if one.isSetThresholdLevel()]
    symbols = {**levels, **{one.getId(): constant(one.getThresholdLevel()) for one in inputs}}
    default = transition.getDefaultTerm().getResultLevel()
    conditions: dict[int, list[Any]] = {}
    for term in transition.getListOfFunctionTerms():
        if not term.isSetMath():
            raise InputError("a function term has no formula")
        _require_known_levels(term, unbounded)
        condition = where(value_of(term.getMath(), symbols))
        conditions.setdefault(term.getResultLevel(), []).append(condition)
    target = constant(default)
    for level in sorted(conditions.keys() - {default}):
        target = chosen(folded("|", conditions[level]), constant(level), target)
    return target


def _rules(qual: Any, species: Mapping[str, Species]) -> dict[str, Rule]:
    """Of the species that a transition sets."""
    levels = {key: one.level for key, one in species.items()}
    elements = qual.getListOfQualitativeSpecies()
    unbounded = {e.getId(): species[e.getId()] for e in elements if not e.isSetMaxLevel()}
    rules: dict[str, Rule] = {}
    lines: dict[str, int] = {}
    for transition in qual.getListOfTransitions():
        if not (transition.isSetDefaultTerm() or transition.getNumFunctionTerms()):
            if any(one.getQualitativeSpecies() for one in transition.getListOfInputs()):
                raise InputError(
                    f"line {transition.getLine()}: a transition has inputs but no rule"
                )
            continue
        line = transition.getLine()
        for key in (output.getQualitativeSpecies() for output in transition.getListOfOutputs()):
            if key not in species:
                raise InputError(f"line {line}: the output is not a listed species")
            name = species[key].name
            if key in lines:
                raise InputError(f"lines {lines[key]} and {line}: {name} is defined twice")
            lines[key] = line
            try:
                functions = species[key].functions(_target(transition, levels, unbounded))
            except InputError as error:
                raise InputError(f"line {line}: {name}: {error}") from error
            rules |= {node: Rule((function,)) for node, function in functions.items()}
    return rules


def _network(qual: Any) -> Network:
    species = species_of(qual)
    rules = _rules(qual, species)
    fixed: dict[str, float] = {}
    genes: dict[str, tuple[str, ...]] = {}
    aliases: dict[str, str] = {}
    for element in qual.getListOfQualitativeSpecies():
        one = species[element.getId()]
        aliases |= dict.fromkeys((element.getId(), one.name), one.nodes[0])
        if linked := genes_of(element):
            genes |= dict.fromkeys(one.nodes, linked)
        if one.nodes[0] in rules:
            continue
        rules |= {node: Rule((kept,)) for node, kept in one.functions(one.level).items()}
        if element.getConstant() and element.isSetInitialLevel():
            fixed |= {n: float(k < element.getInitialLevel()) for k, n in enumerate(one.nodes)}
    if fixed:
        logging.getLogger(__name__).warning(
            "Constant species became inputs, which start at their initial level and which an "
            "intervention may set: %s.",
            listing(f"{node}={value:g}" for node, value in fixed.items()),
        )
    nodes = [node for one in species.values() for node in one.nodes]
    return Network(
        rules,
        nodes,
        start_chances=fixed,
        genes=genes,
        aliases={alias: node for alias, node in aliases.items() if alias not in nodes},
    )


def read(text: str) -> Network:
    import libsbml

    document = libsbml.readSBMLFromString(text.lstrip())
    for error in map(document.getError, range(document.getNumErrors())):
        if error.isFatal() or (error.isXML() and error.isError()):
            raise InputError(f"line {error.getLine()}: {error.getShortMessage()}")
    model = document.getModel()
    if not (model and model.getPlugin("qual")):
        raise InputError("not an SBML-qual model. Export it with the qual package")
    notes = [html.unescape(line) for line in re.findall("<p>(.*)</p>", model.getNotesString())]
    return with_inputs(details.restored(_network(model.getPlugin("qual")), notes))
