"""The entry point."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Git's paths are bytes, and the same bytes must give the same atlas under every locale.
        command = [sys.executable, "-P", "-X", "utf8", "-m", "repotector", *sys.argv[1:]]
        os.execv(sys.executable, command)
    if sys.platform == "win32":
        # Or a `git.exe` that a repository has committed would be run in place of the real one.
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    # Many containers switch this off, and every hook would then compile us afresh.
    sys.dont_write_bytecode = False
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] and {"-h", "--help"}.isdisjoint(sys.argv):
        # It runs before each edit of an agent, and cannot afford the command line's framework.
        gc.disable()
        from repotector.hooks.run import serve

        serve(".", *sys.argv[2:4])
    try:
        from repotector.cli.main import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if status != 2 and status < 128:
        # The command has run to its end, and has cleared up and flushed its answer. Taking the
        # interpreter apart would cost up to another Python start.
        os._exit(status)
    sys.exit(status)


if __name__ == "__main__":
    main()
