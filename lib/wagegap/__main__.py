import sys

from wagegap.cli.arguments import main

sys.exit(main())
