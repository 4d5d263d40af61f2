"""Channels, outlines of labels, and saturation. Importing this registers the actions."""

from ocula.actions.microscopy.channels import ShowChannels
from ocula.actions.microscopy.outlines import OutlineLabels
from ocula.actions.microscopy.saturation import CountSaturated

__all__ = ["CountSaturated", "OutlineLabels", "ShowChannels"]
