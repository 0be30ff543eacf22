#!python
"""Installed as `assay`: runs the program in the package's folder, wherever pip has put that."""

import importlib.util
import os
import sys

# Finding the package is several times as quick as importing it.
package = importlib.util.find_spec("assay")
if package is None or package.origin is None:
    sys.exit(f"assay: {sys.executable} does not find the package assay; install it again")
os.execv(os.path.join(os.path.dirname(package.origin), "bin", "assay"), sys.argv)
