import sys

from breadcade.cli import main

sys.exit(main())
