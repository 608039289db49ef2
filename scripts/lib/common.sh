# shellcheck shell=bash
# Sourced first by every script: changes to the project root, and checks for a JDK and Maven.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Prints the message $1 to standard error, and exits with status $2 (default 1).
exit_with_error() {
  echo "$1" >&2
  exit "${2:-1}"
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || exit_with_error "No java found. Install JDK 21 or later, and put it on PATH or in JAVA_HOME."
command -v mvn >/dev/null || exit_with_error "No mvn on PATH. Install Maven 3.9."

# shellcheck source=scripts/lib/redis.sh
source scripts/lib/redis.sh

# Builds the comma-separated modules in $1 and their dependencies, without tests or linters.
# Prints Maven's output only on failure.
build_modules() {
  mkdir -p .run
  echo "Building $1 (the first build downloads dependencies) ..."
  mvn -B -ntp -Dquick -Dmaven.test.skip -pl "$1" -am package >.run/build.log 2>&1 ||
    { tail -n 40 .run/build.log >&2; exit_with_error "The build failed. The full output is in .run/build.log."; }
}

stop_java() {
  trap "" INT TERM HUP
  kill "$java_pid" 2>/dev/null || true
  wait "$java_pid" 2>/dev/null || true
  rm -rf "$java_temp_directory"
}

# Runs java with the class path of the built module $1 and the remaining arguments. On any exit of
# the script, the JVM is terminated and its temporary directory is removed. The JVM's shutdown hook
# terminates its child processes.
run_java() {
  local module=$1
  shift
  java_temp_directory=$(mktemp -d "$PWD/.run/tmp.XXXXXX")
  # Runs in the background, because bash defers traps until a foreground command has exited.
  "$java" -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="$java_temp_directory" \
    -cp "$module/target/classes:$(cat "$module/target/classpath")" "$@" &
  java_pid=$!
  trap stop_java EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM HUP
  wait "$java_pid"
}
