#!/usr/bin/env bash
# Finds the database servers that tests and benchmarks start.
#   servers.sh postgres|mariadb   prints the folder of that server's programs
#   servers.sh install            installs Debian's packages for those, Chromium and the linters, if missing
set -euo pipefail

# Prints the folder of the last of these programs that exists.
last_found() {
  local found=
  for program in "$@"; do [ ! -x "$program" ] || found=$(dirname "$(readlink -f "$program")"); done
  [ -n "$found" ] && echo "$found"
}

postgres() { last_found "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb; }
mariadb() { last_found "$(command -v mariadbd || true)" /usr/sbin/mariadbd; }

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
postgres | mariadb) "$1" || {
  echo "$1 is not installed; scripts/test installs it." >&2
  exit 1
} ;;
install) install ;;
*)
  echo "usage: servers.sh postgres|mariadb|install" >&2
  exit 2
  ;;
esac
