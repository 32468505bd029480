"""What a lesson needs besides your answers: figures, data, checks and the export."""

from spikekit.notebook.experiments import experiment, figure, with_progress
from spikekit.running.experiments import Slider

__all__ = ["Slider", "experiment", "figure", "with_progress"]
