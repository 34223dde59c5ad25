from operator import eq, ge, le, lt

import libsbml
import pytest

import pbnflow
from pbnflow.errors import InputError
from pbnflow.network.formats.sbml import reader
from pbnflow.network.states import all_states

COMPARISONS = {"eq": eq, "geq": ge, "leq": le, "lt": lt}


def sbml(species, rules, default=0):
    """`species` has each id's attributes, and `rules` each output's formulas by their level."""
    document = libsbml.SBMLDocument(libsbml.QualPkgNamespaces(3, 1))
    qual = document.createModel().getPlugin("qual")
    for key, attributes in species.items():
        element = qual.createQualitativeSpecies()
        for name, value in {"Id": key, "Constant": False, **attributes}.items():
            getattr(element, f"set{name}")(value)
    for output, formulas in rules.items():
        transition = qual.createTransition()
        transition.createOutput().setQualitativeSpecies(output)
        if default is not None:
            transition.createDefaultTerm().setResultLevel(default)
        for level, formula in formulas.items():
            term = transition.createFunctionTerm()
            term.setResultLevel(level)
            term.setMath(libsbml.parseL3Formula(formula))
    return reader.read(libsbml.writeSBMLToString(document))


def value(math, levels):
    if not math.getNumChildren():
        return math.getValue() if math.isNumber() else levels[math.getName()]
    parts = [value(math.getChild(k), levels) for k in range(math.getNumChildren())]
    gate = {"and": all, "or": any}.get(math.getName())
    return gate(parts) if gate else COMPARISONS[math.getName()](*parts)


def test_species_can_be_asked_for_by_any_name_or_by_id():
    names = {"s1": "Apoptosis ", "s2": "ACE2, soluble", "s3": "ATP", "s4": "ATP", "s5": "p38 MAPK"}
    network = sbml({key: {"Name": name} for key, name in names.items()}, {"s1": {1: "s2 == 1"}})
    assert network.nodes == ("Apoptosis", "ACE2, soluble", "ATP_s3", "ATP_s4", "p38 MAPK")
    pattern = network.parse_pattern("Apoptosis=1,ACE2, soluble=0,s4=1")
    assert pattern == {"Apoptosis": 1, "ACE2, soluble": 0, "ATP_s4": 1}
    assert network.formula("ACE2, soluble & !p38 MAPK") == network.formula("s2 & !s5")


def test_xor_takes_any_number_of_operands():
    inputs = [f"u{k}" for k in range(7)]
    formula = f"xor({', '.join(f'{u} == 1' for u in inputs)})"
    network = sbml({key: {} for key in ["x", *inputs]}, {"x": {1: formula}})
    assert (network.rules["x"].chances == all_states(7).sum(axis=1) % 2).all()
    assert pbnflow.count_fixed_points(network, trap_spaces=True) == 2**7


def test_a_constant_species_is_an_input_at_its_initial_level(caplog):
    network = sbml({"A": {"Constant": True, "InitialLevel": 0}, "B": {}}, {"B": {1: "A == 1"}})
    assert pbnflow.attractors(network).steady.tolist() == ["A=0, B=0"]
    assert "became inputs" in caplog.text


def test_a_level_moves_towards_its_target_one_step_at_a_time():
    species = {"X": {"MaxLevel": 3}, "U": {"MaxLevel": 2}}
    network = sbml(species, {"X": {3: "U == 2", 1: "U == 1 && X < 3"}})
    assert network.nodes == ("X_b1", "X_b2", "X_b3", "U_b1", "U_b2")

    def bits(x, u):
        return [x > 0, x > 1, x > 2, u > 0, u > 1]

    for x in range(4):
        for u in range(3):
            target = 3 if u == 2 else int(u == 1 and x < 3)
            after = x + (target > x) - (target < x)
            assert network.step(bits(x, u))[0].tolist() == bits(after, u)


def test_the_bladder_models_fixed_points_are_steady_in_its_own_formulas(shared):
    path = shared / "models/bladder_multivalued.sbml"
    document = libsbml.readSBMLFromFile(str(path))
    qual = document.getModel().getPlugin("qual")
    points = pbnflow.fixed_points(pbnflow.load(path))
    assert len(points) == 20
    for _, levels in points.T.groupby(lambda node: node.split("_b")[0]).sum().items():
        for transition in qual.getListOfTransitions():
            terms = transition.getListOfFunctionTerms()
            met = [term for term in terms if value(term.getMath(), levels)]
            target = (met or [transition.getDefaultTerm()])[0].getResultLevel()
            assert levels[transition.getOutput(0).getQualitativeSpecies()] == target


@pytest.mark.parametrize(
    ("formulas", "default", "message"),
    [
        ({1: "A == 1"}, None, "B: its transition has function terms but no defaultTerm"),
        ({1: "A >= 2"}, 0, "makes A multi-valued, but it has no maxLevel"),
        ({2: "A == 1"}, 0, "B: it can reach level 2, above its maxLevel"),
        ({1: "sin(A) > 0"}, 0, "sin cannot be represented"),
        ({1: "a == 1"}, 0, "'a' is neither a species nor a threshold"),
    ],
)
def test_what_cannot_be_represented_is_named(formulas, default, message):
    with pytest.raises(InputError, match=message):
        sbml({"A": {}, "B": {"MaxLevel": 1}}, {"B": formulas}, default)
