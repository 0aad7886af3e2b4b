#!/bin/sh
# Installs the apps that only the task suite needs.
set -eu
packages="featherpad libreoffice-calc libreoffice-gtk3 libreoffice-writer thunar tk"

# Only Debian, as in setup-tests.sh.
# shellcheck disable=SC2086
if grep -qs '^ID=debian' /etc/os-release && ! dpkg -s $packages >/dev/null 2>&1; then
    echo "Installing what the task suite needs:" $packages
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages >/dev/null
fi
