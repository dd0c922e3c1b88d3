#!/usr/bin/env bash
# Finds the servers that tests and benchmarks start.
#   servers.sh postgres|mariadb|seaweedfs   prints the folder of that server's programs
#   servers.sh install                      installs those, Chromium and the linters, if missing
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/loadlock

# Prints the folder of the last of these programs that exists.
last_found() {
  local found=
  for program in "$@"; do [ ! -x "$program" ] || found=$(dirname "$(readlink -f "$program")"); done
  [ -n "$found" ] && echo "$found"
}

postgres() { last_found "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb; }
mariadb() { last_found "$(command -v mariadbd || true)" /usr/sbin/mariadbd; }
seaweedfs() { last_found "$(command -v weed || true)" "$cache/seaweedfs/bin/weed"; }

# Debian 12 has no SeaweedFS, and its rclone is too old to serve S3.
install_seaweedfs() {
  if ! command -v micromamba >/dev/null; then
    echo "The tests need SeaweedFS 4.18 or later as their S3 server. Put its weed program on the PATH," \
      "or install micromamba, with which this script takes it from conda-forge." >&2
    exit 1
  fi
  echo "Installing SeaweedFS in $cache..." >&2
  mkdir -p "$cache"
  micromamba create -q -y -p "$cache/seaweedfs" -c conda-forge 'seaweedfs>=4.18' >&2
}

install() {
  local packages=() as_root=()
  postgres >/dev/null || packages+=(postgresql)
  # The core packages hold the programs, and set up no service.
  mariadb >/dev/null || packages+=(mariadb-server-core mariadb-client-core)
  for tool in chromium openssl shellcheck black flake8 python3 mypy; do command -v "$tool" >/dev/null || packages+=("$tool"); done
  [ ${#packages[@]} -gt 0 ] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "The tests need these, and there is no apt-get to install them: ${packages[*]}" >&2
    exit 1
  fi
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "Installing ${packages[*]}..." >&2
  ${as_root[@]+"${as_root[@]}"} apt-get update -qq
  ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
}

case ${1:-} in
postgres | mariadb | seaweedfs) "$1" || {
  echo "$1 is not installed; scripts/test installs it." >&2
  exit 1
} ;;
install)
  install
  seaweedfs >/dev/null || install_seaweedfs
  ;;
*)
  echo "usage: servers.sh postgres|mariadb|seaweedfs|install" >&2
  exit 2
  ;;
esac
