# shellcheck shell=bash
# actionlint checks the workflows and the action, and shellcheck the shell scripts.
if ! command -v actionlint >/dev/null; then
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$TOOLS/lint" --channel conda-forge actionlint shellcheck
        ln -sf "$TOOLS"/lint/bin/{actionlint,shellcheck} "$TOOLS/bin/"
    else
        command -v go >/dev/null || apt_install golang-go
        GOBIN=$TOOLS/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
    fi
fi
command -v shellcheck >/dev/null || apt_install shellcheck
