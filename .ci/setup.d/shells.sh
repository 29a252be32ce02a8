# shellcheck shell=bash
# Completion is tested in each shell that it is offered for.
{ command -v zsh && command -v fish; } >/dev/null || apt_install zsh fish
