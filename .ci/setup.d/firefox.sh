# shellcheck shell=bash
# The control room's main paths are also tested in Firefox, which needs no separate driver.
command -v firefox firefox-esr >/dev/null || apt_install firefox-esr
