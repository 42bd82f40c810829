"""`python -m studio` is the `eightcount` command."""

import sys

from studio.cli import main

sys.exit(main())
