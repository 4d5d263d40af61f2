"""The Model Context Protocol, on the workbench's workers: one fence, one budget, one journal."""
