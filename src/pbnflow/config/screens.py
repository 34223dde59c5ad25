"""Settings of screens, and of models personalised to samples."""

from pbnflow.config.base import Settings


class Screening(Settings):
    """What an analysis of a given model screens, and for whom."""
