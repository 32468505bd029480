"""What a lesson needs besides your answers: figures, data, checks and the export."""

from spikekit.notebook.experiments import Slider, experiment, figure, with_progress

__all__ = ["Slider", "experiment", "figure", "with_progress"]
