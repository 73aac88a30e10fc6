import sys

from dictate.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
