"""`python -m ontorank`."""

import sys

from ontorank.cli.main import main

sys.exit(main())
