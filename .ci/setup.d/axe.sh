# shellcheck shell=bash
# axe checks the control room's accessibility.
export AXE_SCRIPT=$TOOLS/axe/node_modules/axe-core/axe.min.js
if [ ! -f "$AXE_SCRIPT" ]; then
    command -v npm >/dev/null || apt_install npm
    npm install --silent --no-audit --ignore-scripts --prefix "$TOOLS/axe" axe-core@4.14.1
fi
