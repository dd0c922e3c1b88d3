# shellcheck shell=bash disable=SC2154
# The launcher's part for an unpacked release: sets $java_options. It writes nothing in $root.

read -r platform <"$root/platform"
[ "$platform" = "$(uname -sm)" ] || fail "this release is for $platform, and this machine is $(uname -sm)."

jars=("$root"/lib/*.jar)
class_list=$root/classes.list
if [ -d "$root/spark" ]; then
  jars+=("$root"/spark/lib/*.jar)
  class_list=$root/spark/classes.list
fi
set_java_options "$root"
# A class archive needs the jars in one order, and a wildcard's differs between copies of an image.
printf -v class_path '%s:' "${jars[@]}"
java_options+=(-cp "${class_path%:}" "-Dloadlock.build=$root")

# A class archive fits one JDK and one copy of the jars, so each pair has a folder in the cache.
cache=${XDG_CACHE_HOME:-${HOME:-/dev/null}/.cache}/loadlock/classes
# shellcheck disable=SC2012
pair=$(TZ=UTC ls -lLn "$(command -v "$java")" "${jars[@]}" | cksum)
cached=$cache/${pair%% *}

# Only the process that makes the folder fills it, so a JVM that cannot is not asked again.
cache_classes() (
  mkdir -p "$cache" 2>/dev/null && mkdir "$cached" 2>/dev/null || exit 0
  trap 'rm -rf "$cached"; exit 1' HUP INT TERM
  [ ! -t 2 ] || echo "Preparing a quicker start; this happens once for each release and JDK..." >&2
  find "$cache" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} + 2>/dev/null || true
  exec >"$cached/log" 2>&1 </dev/null
  # A newer JDK's list has lines that an older one refuses. The classes' names suit any.
  if archive_classes "$class_list" "$cached/partial" ||
    { sed '/^@/d' "$class_list" >"$cached/names" && archive_classes "$cached/names" "$cached/partial"; }; then
    mv "$cached/partial" "$cached/classes.jsa"
  fi
)

if [ ! -f "$cached/classes.jsa" ]; then
  refusal=$("$java" --enable-native-access=ALL-UNNAMED -version 2>&1) ||
    fail "Java 17 or later is needed; install it, or set JAVA_HOME. $(command -v "$java") says: $refusal"
  cache_classes
fi
# Given a missing file, the JVM would do without its own archive too.
[ ! -f "$cached/classes.jsa" ] || java_options+=("-XX:SharedArchiveFile=$cached/classes.jsa")
