# shellcheck shell=sh
# Sourced after browser.sh by the scripts that need a NATS server.

# ensure_nats puts nats-server on PATH: the system's package, or else one built from source.
ensure_nats() {
	nats_home=${XDG_CACHE_HOME:-$HOME/.cache}/skiff-dev/nats
	PATH=$PATH:/usr/sbin:$nats_home # Debian installs it for root
	if have nats-server; then return; fi
	echo "No nats-server was found. Installing one." >&2
	if have apt-get && [ "$(id -u)" = 0 ]; then
		{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends nats-server >/dev/null; } || true
	fi
	have nats-server || GOTOOLCHAIN=auto GOBIN=$nats_home go install github.com/nats-io/nats-server/v2@v2.15.4
}
