import sys

from wagegap.running.cli import main

sys.exit(main())
