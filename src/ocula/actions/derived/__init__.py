"""Fields that are computed from others. Importing this registers the actions."""

from ocula.actions.derived.fields import ConvertUnits, DeriveField, NameField, SmoothField

__all__ = ["ConvertUnits", "DeriveField", "NameField", "SmoothField"]
