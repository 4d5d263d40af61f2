"""Everything that can be done to a figure.

Columns and categories are given in the user's words; each action finds the table's own.
"""

from ocula.actions.figure.charts import *  # noqa: F403
from ocula.actions.figure.columns import *  # noqa: F403
from ocula.actions.figure.look import *  # noqa: F403
from ocula.actions.figure.marks import *  # noqa: F403
from ocula.actions.figure.matrices import *  # noqa: F403
from ocula.actions.figure.overlays import *  # noqa: F403
from ocula.actions.figure.panels import *  # noqa: F403
from ocula.actions.figure.questions import *  # noqa: F403
from ocula.actions.figure.results import *  # noqa: F403
from ocula.actions.figure.rows import *  # noqa: F403
from ocula.actions.figure.suggest import *  # noqa: F403
from ocula.actions.figure.tables import *  # noqa: F403
