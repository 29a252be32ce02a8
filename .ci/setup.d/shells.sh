# shellcheck shell=bash
# Completion is tested in each shell that it is offered for.
{ command -v zsh && command -v fish; } >/dev/null || apt_install zsh fish

# Agent clients on Windows run hooks in PowerShell. GitHub's runners have it, and Debian does not.
export POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off
if ! command -v pwsh >/dev/null && command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$TOOLS/powershell" --channel conda-forge powershell
    export PATH=$PATH:$TOOLS/powershell/bin
fi
