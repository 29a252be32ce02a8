# shellcheck shell=bash
# The git hook managers that ours must live with. pre-commit comes with the dev extra.
command -v npm >/dev/null || apt_install npm
if [ ! -x "$TOOLS/managers/node_modules/.bin/lefthook" ]; then
    npm install --silent --no-audit --ignore-scripts --prefix "$TOOLS/managers" husky@9.1.7 lefthook@2.3.3
fi
export PATH=$TOOLS/managers/node_modules/.bin:$PATH
