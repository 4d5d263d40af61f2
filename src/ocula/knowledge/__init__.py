"""What Ocula has learnt from use: requests that a model resolved, and modules that it wrote."""
