#!/usr/bin/env bash
# Builds the program into a new folder under .build, then points .build/current at it. A finished
# build is never changed, so commands that are running are not disturbed.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd -P)
current=$root/.build/current
jdk=${JAVA_HOME:+$JAVA_HOME/bin/}
# shellcheck source=scripts/lib/launch.sh
. "$root/scripts/lib/launch.sh"

fail() {
  echo "loadlock: $1" >&2
  exit 2
}

# One build at a time. The system drops the lock if its holder dies.
mkdir -p "$root/.build" || fail "cannot write to $root/.build, where the program is built."
exec 9>"$root/.build/lock"
if command -v flock >/dev/null; then flock 9; else perl -e 'flock(STDIN, 2) or exit 1' <&9; fi
if is_built; then exit 0; fi

command -v mvn >/dev/null || fail "Maven was not found. Install it; it builds Loadlock on first use."
echo "Building Loadlock; this happens only when its sources have changed..."
build=$(mktemp -d "$root/.build/build-XXXXXX")
trap '[ "$current" -ef "$build" ] || rm -rf "$build"' EXIT
chmod 755 "$build"
touch "$build/started"
cd "$root"
if ! mvn --batch-mode --quiet -Dstyle.color=never -Dmaven.test.skip -Dbuild.folder=target/launcher \
  "-Dlauncher.lib=$build/lib" --projects app --also-make clean package >.build/log 2>&1; then
  tail -n 40 .build/log
  fail "the build failed. All of its output is in $root/.build/log."
fi
cp app/target/launcher/loadlock-app-*.jar "$build/lib"

# The drivers would otherwise unpack their native libraries on every start.
case $(uname -sm) in
"Linux x86_64") duckdb=linux_amd64 sqlite=Linux/x86_64 suffix=so ;;
"Linux aarch64") duckdb=linux_arm64 sqlite=Linux/aarch64 suffix=so ;;
"Darwin arm64") duckdb=macos_arm64 sqlite=Mac/aarch64 suffix=dylib ;;
*) fail "DuckDB's driver has no library for $(uname -sm)." ;;
esac
mkdir "$build/native"
cd "$build/native"
"${jdk}jar" xf ../lib/duckdb_jdbc.jar "libduckdb_java.so_$duckdb"
"${jdk}jar" xf ../lib/sqlite-jdbc.jar "org/sqlite/native/$sqlite/libsqlitejdbc.$suffix"
mv "libduckdb_java.so_$duckdb" "libduckdb_java.$suffix"
mv "org/sqlite/native/$sqlite/libsqlitejdbc.$suffix" .
rm -r org ../lib/duckdb_jdbc.jar

# An archive of the classes that a load uses halves the start-up time. All works without it.
set_java_options "$build"
{
  "${jdk}java" "${java_options[@]}" "-XX:DumpLoadedClassList=$build/classes.list" \
    dev.loadlock.app.WarmUp "$build/training" "$build"/lib/{loadlock-*,postgresql}.jar &&
    "${jdk}java" "${java_options[@]}" -Xshare:dump "-XX:SharedClassListFile=$build/classes.list" \
      "-XX:SharedArchiveFile=$build/classes.jsa"
} >>"$root/.build/log" 2>&1 || true
rm -rf "$build/training"

previous=$(readlink "$current" || true)
ln -sfn "$(basename "$build")" "$current"
find "$root/.build" -maxdepth 1 -name 'build-*' ! -name "$(basename "$build")" ! -name "${previous:-none}" \
  -mmin +1440 -exec rm -rf {} +
