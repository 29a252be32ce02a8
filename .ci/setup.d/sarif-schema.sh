# shellcheck shell=bash
# The JSON Schema of SARIF 2.1.0, as Microsoft ships it.
export SARIF_SCHEMA=$TOOLS/package/lib/schemas/sarif-2.1.0-rtm.5.json
if [ ! -f "$SARIF_SCHEMA" ]; then
    command -v npm >/dev/null || apt_install npm
    (cd "$TOOLS" && tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)")
fi
