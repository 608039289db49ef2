# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # common.sh sets java, and the calling scripts read these variables.
# For scripts that run Payara Micro and Redis on loopback. Sourced after common.sh.

child_pids=()
mkdir -p .run
temp_directory=$(mktemp -d "$PWD/.run/tmp.XXXXXX")

# Stops the child processes from index $1 on, newest first, so that an application can still
# release its locks.
stop_children() {
  local i
  for ((i = ${#child_pids[@]} - 1; i >= $1; i--)); do
    kill "${child_pids[i]}" 2>/dev/null || true
    wait "${child_pids[i]}" 2>/dev/null || true
    unset "child_pids[i]"
  done
}
trap 'trap "" INT TERM HUP; stop_children 0; rm -rf "$temp_directory"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

require_free_port() {
  if (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; then
    exit_with_error "Port $1 on 127.0.0.1 is already in use. Stop that program and try again."
  fi
}

# Runs the command $3... in the background with its output in the file $2, and waits until that
# contains the text $1.
start_and_await_output() {
  local expected_text=$1 log=$2
  shift 2
  : >"$log"
  "$@" >>"$log" 2>&1 &
  child_pids+=($!)
  until grep -q "$expected_text" "$log"; do
    kill -0 $! 2>/dev/null || { tail -n 40 "$log" >&2; exit_with_error "$1 exited during startup. Its output is above."; }
    sleep 0.2
  done
}

# Starts a throwaway Redis on port $1, unless LOCK_REDIS_ADDRESS is set.
start_redis() {
  [ -z "${LOCK_REDIS_ADDRESS:-}" ] || return 0
  require_free_port "$1"
  ensure_redis
  start_and_await_output "Ready to accept" "$temp_directory/redis.log" \
    "$REDIS_SERVER" --bind 127.0.0.1 --port "$1" --save "" --dir "$temp_directory"
  export LOCK_REDIS_ADDRESS=redis://127.0.0.1:$1 LOCK_REDIS_TRUST_EMPTY_STORE=true
}

download_payara() {
  mvn -B -ntp -q -Dquick -pl lock-it/tests dependency:copy@payara >.run/build.log 2>&1 ||
    { tail -n 40 .run/build.log >&2; exit_with_error "Could not download Payara Micro."; }
}

# Deploys the WAR $1 on port $2, and logs to the file $3. Payara keeps running after a failed
# deployment, so the log is checked.
start_payara() {
  local argument_file=$temp_directory/payara.args
  "$java" lock-it/fixtures/src/main/java/dev/latchkey/fixtures/PayaraLauncher.java \
    "$temp_directory" "$2" lock-it/tests/target/dependency/payara-micro.jar "$1" >"$argument_file"
  start_and_await_output "ready in" "$3" "$java" "@$argument_file"
  grep -q "was successfully deployed" "$3" ||
    { grep -m 1 -A 12 SEVERE "$3" >&2; exit_with_error "$1 did not deploy."; }
}
