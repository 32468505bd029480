"""What a lesson needs besides your answers: figures, data, checks and the export."""

from spikekit.notebook.experiments import experiment, figure

__all__ = ["experiment", "figure"]
