# shellcheck shell=bash
# The control room is tested in a real browser.
command -v chromium google-chrome >/dev/null || apt_install chromium
