#!/bin/sh
# Installs what only the tests need: a Linux desktop, a 68k compiler, an HFS reader, and third-party MCP clients.
set -eu
packages="at-spi2-core chromium dbus dbus-x11 fonts-dejavu-core fonts-wqy-microhei galculator mousepad openbox
    xclip xvfb zenity gcc gcc-m68k-linux-gnu hfsutils"

# Only Debian: Ubuntu's chromium is a snap, which cannot use a private display and bus.
# shellcheck disable=SC2086
if grep -qs '^ID=debian' /etc/os-release && ! dpkg -s $packages >/dev/null 2>&1; then
    echo "Installing what the tests need:" $packages
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages libgl1 >/dev/null
fi

# Without Node.js 20, the tests with third-party MCP clients are skipped.
if node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null; then
    (cd tests/server/third_party && npm install --silent --no-audit --no-fund --no-package-lock --ignore-scripts)
fi
