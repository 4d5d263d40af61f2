"""The words of flow and stress analysis: blocks and patches, warps, integrals and vortices."""
