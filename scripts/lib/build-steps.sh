# shellcheck shell=bash disable=SC2034,SC2154
# What the builds of the program, of its Spark module and of a release share. The caller sets $root.

# shellcheck source=scripts/lib/launch.sh
. "$root/scripts/lib/launch.sh"

# One build at a time. The system drops the lock if its holder dies.
take_lock() {
  mkdir -p "$root/.build" || fail "cannot write to $root/.build, where the program is built."
  exec 9>"$root/.build/lock" || fail "cannot write to $root/.build, where the program is built."
  if command -v flock >/dev/null; then flock 9; else perl -e 'flock(STDIN, 2) or exit 1' <&9; fi
}

require_maven() {
  command -v mvn >/dev/null || fail "Maven was not found. Install it; it builds Loadlock on first use."
}

run_maven() {
  cd "$root" || exit
  if ! mvn --batch-mode --quiet -Dstyle.color=never -Dmaven.test.skip -Dbuild.folder=target/launcher \
    --also-make "$@" >.build/log 2>&1; then
    tail -n 40 .build/log
    fail "the build failed. All of its output is in $root/.build/log."
  fi
}

# Runs a main class with $java_options, and lists in $1 the classes that it loads.
list_classes() {
  "$java" "${java_options[@]}" "-XX:DumpLoadedClassList=$1" "${@:2}" >>"$root/.build/log" 2>&1
}

archive_listed_classes() {
  archive_classes "$1/classes.list" "$1/classes.jsa" >>"$root/.build/log" 2>&1
}
