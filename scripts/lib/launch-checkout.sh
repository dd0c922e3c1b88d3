# shellcheck shell=bash disable=SC2154
# The launcher's part for a checkout: builds what is stale, and sets $java_options.

is_built || "$root/scripts/lib/build.sh" >&2 </dev/null
build=$(cd "$current" && pwd -P)

# Spark's jars would slow other commands, so they are given only where one has needed them before.
# Anywhere else, the program loads them when it finds that it must.
spark=
if [ -f "$build/spark/needed-in" ] && grep -qxF -- "$PWD" "$build/spark/needed-in"; then spark=$build/spark; fi
set_java_options "$build" "$spark"
java_options+=("-XX:SharedArchiveFile=${spark:-$build}/classes.jsa" "-Dloadlock.checkout=$root" "-Dloadlock.build=$build")
