# shellcheck shell=bash disable=SC2034,SC2154
# What the launcher and its build share. The caller sets $root.

current=$root/.build/current
jdk=${JAVA_HOME:+$JAVA_HOME/bin/}
java=${jdk}java

fail() {
  echo "loadlock: $1" >&2
  exit 2
}

# True if nothing that goes into the program has changed since its build began. Deleting a file
# changes its folder, so that counts too.
is_built() {
  [ -f "$current/started" ] &&
    [ -z "$(find "$root"/pom.xml "$root"/{core,ports,pipeline,connectors/*,control,bundle,app}/{pom.xml,src/main} "$root"/scripts/lib/{launch,build,build-steps,build-spark}.sh \
      "$root"/examples/shop/{loadlock.toml,exports,sql} -newer "$current/started" -print -quit)" ]
}

# Sets $java_options for the build in $1, with the Spark module in $2 if that is given.
# Rows stay in the engine, so the heap can be small.
set_java_options() {
  java_options=(
    -XX:+UseSerialGC -Xmx1g -Xms96m -Xmn64m -XX:-UsePerfData
    # Only the loops over rows repay the optimising compiler, which competes with them for cores.
    -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=10000 -XX:Tier4CompileThreshold=100000
    # Else it compiles a loop over one row's cells twice: while it runs, and for the next call.
    -XX:Tier4BackEdgeThreshold=400000
    # The quick compiler takes a third of a start's processor time, and less if it inlines less.
    -XX:C1MaxInlineSize=6
    # Only the optimising one uses the processor's AES instructions, and a download makes few, long calls.
    -XX:CompileCommand=quiet
    '-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.GHASH::*,0.002'
    '-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.CounterMode::*,0.002'
    # Mapping the class archive at a random address means rewriting all of it, at every start.
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
    # Else two libraries set up Flight Recorder on every start.
    -Djfr.unsupported.vm=true
    -Xshare:auto -Xlog:disable -XX:+DisplayVMOutputToStderr --enable-native-access=ALL-UNNAMED
    # For Spark's client. The property stands for a flag that Java 17 would refuse.
    --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
    -Dsun.misc.unsafe.memory.access=allow
    "-Djava.library.path=$1/native" "-Dorg.sqlite.lib.path=$1/native" -cp "$1/lib/*${2:+:$2/lib/*}"
  )
}

# Archives in $2 the classes that $1 lists, which halves the start-up time. All works without it.
archive_classes() {
  "$java" "${java_options[@]}" -Xshare:dump "-XX:SharedClassListFile=$1" "-XX:SharedArchiveFile=$2"
}
