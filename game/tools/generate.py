#!/usr/bin/env python3
"""Writes the game's models, its scenery and its sky into ../Resources.

The results are committed, so run this only after changing one of the modules below. Name modules
as arguments to run only those. The squirrel is a copy of the one in examples/acorns/models.
"""

import importlib
import sys

sys.dont_write_bytecode = True
for module in sys.argv[1:] or ["burr", "props", "land", "scenery", "sky"]:
    importlib.import_module(module).write()
