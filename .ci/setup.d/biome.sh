# shellcheck shell=bash
# Biome lints the control room's JavaScript, and checks its format.
command -v npm >/dev/null || apt_install npm
if [ ! -x "$TOOLS/biome/node_modules/.bin/biome" ]; then
    npm install --silent --no-audit --ignore-scripts --prefix "$TOOLS/biome" @biomejs/biome@2.6.12
fi
export PATH=$TOOLS/biome/node_modules/.bin:$PATH
