"""Builds the workbench's page, which is not committed, whenever Ocula is built or installed."""

import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PAGE = "ocula/server/static"


class PageHook(BuildHookInterface):
    scratch: Path | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        sys.path.insert(0, str(root / "src"))
        from ocula.runtime.node import npm

        if version != "editable":
            # In a copy, so that a server running from this tree keeps its page.
            self.scratch = Path(mkdtemp(prefix="ocula-page-"))
            skipped = shutil.ignore_patterns("node_modules")
            root = shutil.copytree(root / "web", self.scratch / "web", ignore=skipped).parent
            build_data["force_include"][str(root / "src" / PAGE)] = PAGE
        npm("ci", "--include=dev", "--no-audit", "--no-fund", folder=root / "web")
        npm("run", "build", folder=root / "web")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch, ignore_errors=True)
