"""The figure document: data steps, a grammar of graphics, and the requests behind them."""

from ocula.state.figure.expressions import Call, Column, Expression, Value, call, col
from ocula.state.figure.figure import Figure, Panel

__all__ = ["Call", "Column", "Expression", "Figure", "Panel", "Value", "call", "col"]
