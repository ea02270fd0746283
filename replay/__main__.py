"""`python -m replay` is the `replay` command."""

import sys

from replay.cli.main import main

sys.exit(main())
