#!/usr/bin/env bash
# python.sh PYTHON SCRIPT: runs one of the action's scripts.
#
# In a container job, the Python from setup-python is not where it was built for, and finds its
# shared library only through this variable. Set here, it leaves the job's other steps alone.
if [ -n "${BASE_PYTHON:-}" ]; then
    LD_LIBRARY_PATH=$(dirname "$BASE_PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export LD_LIBRARY_PATH
fi
exec "$1" -E "$GITHUB_ACTION_PATH/action/$2"
