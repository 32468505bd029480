"""Runs a command as on a Linux that has no Landlock: `python without_landlock.py make test`."""

import errno
import os
import sys

WITHOUT_LANDLOCK = [sys.executable, __file__]

if __name__ == "__main__":
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()
    os.execvp(sys.argv[1], sys.argv[1:])
