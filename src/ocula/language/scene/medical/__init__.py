"""The words of radiologists and neuroimagers: windows, slabs, overlays, rulers and layouts."""
