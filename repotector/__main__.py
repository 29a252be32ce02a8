"""The entry point."""

import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Git's paths are bytes, and the same bytes must give the same atlas under every locale.
        command = [sys.executable, "-P", "-X", "utf8", "-m", "repotector", *sys.argv[1:]]
        os.execv(sys.executable, command)
    # Many containers switch this off, and every hook would then compile us afresh.
    sys.dont_write_bytecode = False
    from repotector.cli.main import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
