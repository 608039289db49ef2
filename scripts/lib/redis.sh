# shellcheck shell=bash
# Defines ensure_redis, which puts a Redis or Valkey server on PATH and sets REDIS_SERVER to its
# path. The working directory must be the project root.

tools_directory="$PWD/.tools"

find_redis() {
  REDIS_SERVER=$(command -v redis-server || command -v valkey-server) &&
    "$REDIS_SERVER" --version >/dev/null 2>&1
}

# Unpacks the distribution's package and its missing dependencies into .tools/, without root access.
fetch_with_apt() (
  local apt_directory="$tools_directory/apt" install_root="$tools_directory/debian" package
  mkdir -p "$apt_directory/lists/partial" "$apt_directory/archives/partial" "$install_root" "$tools_directory/bin"
  local apt_options=(-qq -o "Dir::State::Lists=$apt_directory/lists" -o "Dir::Cache=$apt_directory"
    -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
  # One unreachable third-party repository fails the update, though the others are usable.
  apt-get "${apt_options[@]}" update >"$apt_directory/log" 2>&1
  apt-get "${apt_options[@]}" install -y --download-only --reinstall --no-install-recommends \
    redis-tools >>"$apt_directory/log" 2>&1 || { cat "$apt_directory/log" >&2; return 1; }
  for package in "$apt_directory"/archives/*.deb; do
    dpkg-deb -x "$package" "$install_root" || return 1
  done
  rm -rf "$apt_directory"
  # Debian ships one multi-call binary, which runs as the server when invoked as redis-server.
  ln -sf redis-check-rdb "$install_root/usr/bin/redis-server"
  cat >"$tools_directory/bin/redis-server" <<'LAUNCHER'
#!/bin/sh
root=$(dirname "$0")/../debian
for library_directory in "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-*; do
  LD_LIBRARY_PATH=$library_directory${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH
exec "$root/usr/bin/redis-server" "$@"
LAUNCHER
  chmod +x "$tools_directory/bin/redis-server"
)

fetch_with_brew() {
  brew install redis
}

fetch_with_conda() {
  "$1" create -y -q -p "$tools_directory/conda" --override-channels -c conda-forge redis-server
}

ensure_redis() {
  PATH="$PATH:$tools_directory/bin:$tools_directory/conda/bin"
  find_redis && return
  echo "Neither redis-server nor valkey-server is on PATH."
  local package_manager
  for package_manager in apt-get brew micromamba mamba conda; do
    command -v "$package_manager" >/dev/null || continue
    case $package_manager in
      apt-get) echo "Unpacking your distribution's Redis into .tools/ ..."; fetch_with_apt || true ;;
      brew) echo "Installing Redis with Homebrew ..."; fetch_with_brew || true ;;
      *) echo "Fetching conda-forge's Redis into .tools/ ..."; fetch_with_conda "$package_manager" || true ;;
    esac
    hash -r
    find_redis && return
  done
  echo "Could not install Redis with apt, Homebrew or conda. Install Redis 6.2 or later, or Valkey, and try again." >&2
  return 1
}
