"""The terms that a page explains wherever its prose uses them."""

import re
from typing import NamedTuple

from markupsafe import Markup, escape


class Term(NamedTuple):
    name: str
    forms: str  # a regular expression
    meaning: str


TERMS = [
    Term(
        "assured gain",
        "assured gains?",
        "The least gain that the data vouch for, after allowing for the luck of picking the best "
        "of many holds.",
    ),
    Term(
        "asynchronous",
        "asynchronous(?:ly)?",
        "Genes change one at a time, at random moments, each at its own rate.",
    ),
    Term(
        "attractor",
        "attractors?",
        "A state, or set of states, that a network never leaves once it is there. It is the "
        "model's counterpart of a stable cell state.",
    ),
    Term(
        "AUROC",
        "AUROC",
        "How well a score ranks one group above another: 0.5 is chance, and 1 is perfect.",
    ),
    Term(
        "base rate",
        "base rates?",
        "The simplest forecast: a gene is on as often as it is on average, whatever its "
        "regulators do. A rule is of use only if it beats this.",
    ),
    Term("basin", "basins?", "The share of all starting states that end in a given attractor."),
    Term(
        "Brier score",
        "Brier scores?",
        "The mean squared error of a forecast of on or off: 0 is perfect, and a coin scores 0.25.",
    ),
    Term("edge", "edges?", "An arrow from a regulator to a gene whose rule reads it."),
    Term("episode", "episodes?", "One simulated run of the network, from a start to the deadline."),
    Term("fixed point", "fixed points?", "A state in which no gene changes."),
    Term(
        "gain",
        "gains?",
        "Success with a hold, less success with no treatment over the same window.",
    ),
    Term(
        "held-out",
        "held-out|held out",
        "Set aside while the model was fitted, and so a fair test of it.",
    ),
    Term(
        "hold",
        "(?:a|the|each|every|no|any|one|brief|sustained|best|all|single|double) holds?",
        "A treatment that forces a gene off, as an inhibitor or knock-down would, or on, as "
        "over-expression would. A brief hold is then released; a sustained one is not. The "
        "settings and files call a brief hold “priming”, which has no immunological sense here.",
    ),
    Term("horizon", "horizon|deadline", "The last step at which the network is looked at."),
    Term(
        "influence",
        "influence",
        "The chance that switching a regulator switches the gene: 0 is never, and 1 is always.",
    ),
    Term(
        "95% interval",
        "95% intervals?",
        "The range of values that agree with the data or, for a simulation, with its runs.",
    ),
    Term(
        "link",
        "links?",
        "A regulation whose direction the data show: the regulator changed first, or an "
        "experiment that held it moved the gene.",
    ),
    Term(
        "no treatment",
        "no treatment",
        "The control: the same network from the same starts, judged over the same window, with "
        "no gene held. The files call it “sham”.",
    ),
    Term(
        "points",
        r"(?<=\d )points|(?<=in )points",
        "Percentage points: from 30% to 40% is a gain of 10 points.",
    ),
    Term(
        "policy",
        "policy|policies",
        "A plan that looks at every gene at every step, and then chooses which one to switch.",
    ),
    Term(
        "PPO",
        r"PPO(?!\.\w)",
        "Proximal policy optimisation: a neural network learns a policy by trial and error.",
    ),
    Term(
        "prior",
        "prior",
        "Known regulations that were given to the analysis, as from KEGG or OmniPath.",
    ),
    Term(
        "Q-learning",
        "Q-learning",
        "Learning a policy by trial and error, in a table (the Q-table) of how good each action "
        "is in each state at each step. Q* is the exactly right table.",
    ),
    Term(
        "resample",
        "resamples?|resampling",
        "The analysis repeated on another network that the data leave plausible, with subjects "
        "drawn at random from the real ones. It shows how much the answer owes to chance.",
    ),
    Term(
        "self-loop",
        "self-loops?",
        "A gene that keeps itself on or off. Observation cannot tell this from a lasting trait "
        "of the subject.",
    ),
    Term(
        "SHAP",
        "SHAP",
        "A way to share out a policy's choice among the genes that it looked at.",
    ),
    Term(
        "snapshot",
        "snapshots?",
        "One sample of a subject, with no earlier or later one. Snapshots show which genes go "
        "together, not which drives which.",
    ),
    Term("synchronous", "synchronous(?:ly)?", "All genes change together, once per step."),
    Term(
        "synergy",
        "synergy|synergies",
        "How much more a pair of holds does than the better of the two alone.",
    ),
    Term(
        "target",
        "(?<=the )target",
        "The pattern of genes on and off that counts as success. It is not a drug target.",
    ),
    Term(
        "transition",
        "transitions?",
        "A sample and the next one in time: a before and an after, from which rules are learned.",
    ),
    Term(
        "trap space",
        "trap spaces?",
        "A pattern of some genes that, once reached, never changes. The other genes may go on "
        "switching.",
    ),
]
_USE = re.compile("|".join(rf"\b({term.forms})\b" for term in TERMS), re.IGNORECASE)
_LINK = Markup('<a class="term" href="#term-{}">{}</a>')


class Glossary:
    """Links each term at its first use in a section, and remembers which ones a page used."""

    def __init__(self) -> None:
        self._in_page: set[int] = set()
        self._in_section: set[int] = set()

    def begin_section(self) -> None:
        self._in_section.clear()

    def linked(self, text: str) -> Markup:
        html, done = Markup(), 0
        for use in _USE.finditer(text):
            number = (use.lastindex or 1) - 1
            if number not in self._in_section:
                html += escape(text[done : use.start()]) + _LINK.format(number, use[0])
                done = use.end()
            self._in_section.add(number)
            self._in_page.add(number)
        return html + escape(text[done:])

    @property
    def used(self) -> dict[int, Term]:
        return {number: TERMS[number] for number in sorted(self._in_page)}
