"""VTK modules that a model wrote: checked, run in the sandbox, and drawn from what they made."""
