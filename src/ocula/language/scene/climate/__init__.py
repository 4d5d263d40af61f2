"""The words of climate and ocean: regions, levels, projections, sections and time series."""
