#!/usr/bin/env bash
# Builds the program into a new folder under .build, then points .build/current at it. A finished
# build is never changed, so commands that are running are not disturbed.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd -P)
# shellcheck source=scripts/lib/build-steps.sh
. "$root/scripts/lib/build-steps.sh"

take_lock
if is_built; then exit 0; fi

require_maven
echo "Building Loadlock; this happens only when its sources have changed..."
build=$(mktemp -d "$root/.build/build-XXXXXX")
trap '[ "$current" -ef "$build" ] || rm -rf "$build"' EXIT
chmod 755 "$build"
touch "$build/started"
run_maven "-Dlauncher.lib=$build/lib" --projects app clean package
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

set_java_options "$build"
{
  # Its loads go to a server of its own, so no proxy or AWS setting of the user's may apply.
  no_proxy=127.0.0.1 NO_PROXY=127.0.0.1 AWS_EC2_METADATA_DISABLED=true \
    list_classes "$build/classes.list" dev.loadlock.app.warmup.WarmUp "$build/training" "$build/lambdas.list" \
    "$build"/lib/{loadlock-*,postgresql,mariadb-java-client,sshd-*}.jar &&
    grep -vxFf "$build/classes.list" "$build/lambdas.list" | sort -u >"$build/more.list" &&
    cat "$build/more.list" >>"$build/classes.list" &&
    archive_listed_classes "$build"
} || true
rm -rf "$build"/{training,lambdas.list,more.list}

previous=$(readlink "$current" || true)
ln -sfn "$(basename "$build")" "$current"
find "$root/.build" -maxdepth 1 -name 'build-*' ! -name "$(basename "$build")" ! -name "${previous:-none}" \
  -mmin +1440 -exec rm -rf {} +
