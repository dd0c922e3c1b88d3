#!/usr/bin/env bash
# Finds the servers that tests and benchmarks start.
#   servers.sh postgres|postgres-18|pgbouncer|mariadb|mysql|seaweedfs
#                                           prints the folder of that server's programs
#   servers.sh install                      installs those, Chromium and the linters, if missing
#   servers.sh install-postgres             installs PostgreSQL alone, if missing
#   servers.sh spark|spark-jars|spark-java  prints the folder of Spark, of the jars that it needs, or of its JDK
#   servers.sh install-spark                installs Spark, unless SPARK_HOME is set, and fetches those jars
#   servers.sh install-pgloader             installs pgloader, which one benchmark runs, if missing
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd -P)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/loadlock
# PostgreSQL does not run as root, and the user that runs it cannot enter root's home.
open_cache=$cache
[ "$(id -u)" != 0 ] || open_cache=/var/cache/loadlock

# Prints the folder of the last of these programs that exists.
last_found() {
  local found=
  for program in "$@"; do [ ! -x "$program" ] || found=$(dirname "$(readlink -f "$program")"); done
  [ -n "$found" ] && echo "$found"
}

postgres() {
  if [ "${LOADLOCK_TEST_POSTGRES:-}" = 18 ]; then
    postgres-18
  else
    last_found "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb
  fi
}
postgres-18() { last_found /usr/lib/postgresql/18/bin/initdb "$open_cache/postgres-18/bin/initdb"; }
pgbouncer() { last_found "$(type -P pgbouncer || true)" /usr/sbin/pgbouncer; }
mysql() { last_found "$cache/mysql/bin/mysqld"; }
mariadb() { last_found "$(command -v mariadbd || true)" /usr/sbin/mariadbd; }
seaweedfs() { last_found "$(command -v weed || true)" "$cache/seaweedfs/bin/weed"; }

spark() {
  local programs
  if [ -n "${SPARK_HOME:-}" ]; then
    programs=$(last_found "$SPARK_HOME/bin/spark-submit")
  else
    # Where micromamba puts a Python package depends on whether it has installed Python.
    programs=$(last_found "$cache"/spark/{.,site-packages,lib/python*/site-packages}/pyspark/bin/spark-submit)
  fi && dirname "$programs"
}

spark-jars() { [ -d "$root/.build/spark-jars" ] && echo "$root/.build/spark-jars"; }

spark-java() {
  local programs
  programs=$(last_found /usr/lib/jvm/*-{21,17}-*/bin/java /Library/Java/JavaVirtualMachines/*-{21,17}*/Contents/Home/bin/java) ||
    fail "Spark's server needs JDK 17 or 21. Set JAVA_HOME to one."
  dirname "$programs"
}

fail() {
  echo "$*" >&2
  exit 1
}

# Installs a package of conda-forge in the cache's folder $1. $2 says how else to provide it.
install_from_conda_forge() {
  command -v micromamba >/dev/null ||
    fail "$2, or install micromamba, with which this script takes it from conda-forge."
  echo "Installing $1 in $cache..." >&2
  mkdir -p "$cache"
  micromamba create -q -y -p "$cache/$1" -c conda-forge "${@:3}" >&2
}

# Debian 12 has no SeaweedFS, and its rclone is too old to serve S3.
install_seaweedfs() {
  install_from_conda_forge seaweedfs \
    "The tests need SeaweedFS 4.18 or later as their S3 server. Put its weed program on the PATH" 'seaweedfs>=4.18'
}

install_spark() {
  if ! spark >/dev/null; then
    [ -z "${SPARK_HOME:-}" ] || fail "SPARK_HOME is $SPARK_HOME, which has no bin/spark-submit. Point it at Spark 4.1, or unset it."
    # Only its jars and scripts are used, so it needs no Python.
    install_from_conda_forge spark "The tests need Spark 4.1. Set SPARK_HOME" --no-deps pyspark=4.1.2
  fi
  rm -rf "$root/.build/spark-jars"
  (cd "$root" && mvn --batch-mode --quiet -Dstyle.color=never --projects testkit dependency:copy@spark-jars) >&2
}

install() {
  local packages=()
  postgres >/dev/null || packages+=(postgresql)
  pgbouncer >/dev/null || packages+=(pgbouncer)
  # The core packages hold the programs, and set up no service.
  mariadb >/dev/null || packages+=(mariadb-server-core mariadb-client-core)
  for tool in chromium openssl shellcheck black flake8 python3 mypy; do command -v "$tool" >/dev/null || packages+=("$tool"); done
  [ ${#packages[@]} -eq 0 ] || install_from_debian "${packages[@]}"
}

install_from_debian() {
  local packages=("$@") as_root=()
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
postgres | postgres-18 | pgbouncer | mariadb | mysql | seaweedfs | spark | spark-jars | spark-java) "$1" || fail "$1 is not installed; scripts/test installs it." ;;
install-postgres) postgres >/dev/null || install_from_debian postgresql ;;
install-spark) install_spark ;;
install-pgloader) command -v pgloader >/dev/null || install_from_debian pgloader ;;
install)
  install
  seaweedfs >/dev/null || install_seaweedfs
  postgres-18 >/dev/null ||
    cache=$open_cache install_from_conda_forge postgres-18 "The tests need PostgreSQL 18. Install it in /usr/lib/postgresql/18" postgresql=18
  mysql >/dev/null ||
    install_from_conda_forge mysql "The tests need MySQL 9. Install it in $cache/mysql" mysql-server=9 mysql-client=9
  ;;
*)
  echo "usage: servers.sh postgres|postgres-18|pgbouncer|mariadb|mysql|seaweedfs|install|install-postgres|spark|spark-jars|spark-java|install-spark|install-pgloader" >&2
  exit 2
  ;;
esac
