#!/usr/bin/env bash
# Adds the Spark module to the build in $1, as $1/spark, unless it is there. The program calls this
# when it reads a connection of that kind, and the launcher has not given it the module.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd -P)
# shellcheck source=scripts/lib/build-steps.sh
. "$root/scripts/lib/build-steps.sh"
build=$1
spark=$build/spark
caller=$PWD
# The user sees the progress on standard error, and the program reads why it failed.
exec 3>&1 1>&2 2>&3 3>&-

# Nothing uses the folder until it holds this file, which tells the launcher where it is needed.
finish() {
  echo "$caller" 2>/dev/null >>"$spark/needed-in" || true
  exit 0
}

[ ! -f "$spark/needed-in" ] || finish
take_lock
[ ! -f "$spark/needed-in" ] || finish
if [ ! "$current" -ef "$build" ] || ! is_built; then
  fail "Loadlock's sources have changed since this command began. Start it again."
fi

require_maven
echo "Building Loadlock's Spark module; this happens when a project first needs it..."
# The other modules are as the program's build left them.
rm -rf "$spark" "$root/connectors/spark/target/launcher"
run_maven -Pspark "-Dlauncher.lib=$spark/lib" --projects connectors/spark package
cp connectors/spark/target/launcher/loadlock-spark-*.jar "$spark/lib"
for jar in "$spark"/lib/*.jar; do
  [ ! -e "$build/lib/${jar##*/}" ] || rm "$jar"
done

set_java_options "$build" "$spark"
list_classes "$spark/client.list" dev.loadlock.spark.rehearsal.Rehearsal || true
{
  # Each list numbers its classes from one.
  sed 's/ id: .*//' "$build/classes.list" "$spark/client.list" || true
  "${jdk}jar" tf "$spark"/lib/loadlock-spark-*.jar | sed -n 's/\.class$//p'
} | awk '!seen[$0]++' >"$spark/classes.list"
archive_listed_classes "$spark" || true
finish
