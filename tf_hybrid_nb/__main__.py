"""`python -m tf_hybrid_nb` is the `tf-hybrid-nb` command."""

import sys

from tf_hybrid_nb.cli import main

if __name__ == "__main__":
    sys.exit(main())
