# shellcheck shell=bash
# One real agent CLI, which the tests drive in a network namespace. tests/hooks/real/run does all five.
command -v npm >/dev/null || apt_install npm
if [ -n "${GITHUB_ACTIONS:-}" ] && ! unshare --map-root-user --net true; then
    # Ubuntu's hosted runners, which are thrown away after the job, keep namespaces from plain users.
    sudo sysctl --quiet kernel.apparmor_restrict_unprivileged_userns=0
fi
export REAL_CLIENTS=claude
tests/hooks/real/install "$TOOLS/clients" "$REAL_CLIENTS"
export PATH=$TOOLS/clients/node_modules/.bin:$PATH
