#!/bin/sh
# Checks the extension's types, and packages it as the VSIX that is named, or as kenning.vsix. It needs Node 18 and npm.
set -eu
vsix=${1:-kenning.vsix}
case $vsix in /*) ;; *) vsix=$PWD/$vsix ;; esac
cd "$(dirname "$0")"
npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
PATH=$PWD/node_modules/.bin:$PATH
tsc
esbuild src/extension.ts --bundle --minify --platform=node --external:vscode --outfile=dist/extension.js --log-level=warning
vsce package --no-dependencies --allow-missing-repository --skip-license --out "$vsix"
