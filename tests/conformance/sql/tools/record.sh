#!/bin/sh
# Usage: FLINK_HOME=... record.sh OUT_DIR SCRIPT.sql...
# Runs the scripts on the Flink in $FLINK_HOME/lib and writes their results into OUT_DIR.
set -eu
: "${FLINK_HOME:?set FLINK_HOME to a Flink 2.2.0 installation}"
[ $# -ge 2 ] || { echo "usage: $0 OUT_DIR SCRIPT.sql..." >&2; exit 2; }
tools=$(dirname "$(realpath "$0")")
data=$(realpath -m "${ORIEL_DATA:-data}")
jars="$(realpath "$FLINK_HOME")/lib/*"
for arg; do
  shift
  set -- "$@" "$(realpath -m "$arg")"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
javac -proc:none -cp "$jars" -d "$scratch/classes" "$tools/ScriptRecorder.java"
mkdir "$scratch/run" "$scratch/spill"
cd "$scratch/run"
java -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -Xmx3g -Dfile.encoding=UTF-8 \
  -Djava.io.tmpdir="$scratch/spill" -Dlog4j2.level=OFF \
  -cp "$jars:$scratch/classes" ScriptRecorder "$data" "$@"
