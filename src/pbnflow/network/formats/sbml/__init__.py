"""SBML-qual models, through libSBML."""
