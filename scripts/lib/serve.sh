# shellcheck shell=bash
# Runs Java with these arguments on a cluster's host, for as long as standard input stays open.
set -euo pipefail

# shellcheck source=scripts/lib/toolchain.sh
source "${BASH_SOURCE[0]%/*}/toolchain.sh"
# shellcheck source=scripts/lib/jvm.sh
source "${BASH_SOURCE[0]%/*}/jvm.sh"
require_java

[[ $1 != --version ]] || exec "$JAVA_HOME/bin/java" --version

tune_jvm
# A server ends by itself when the connection closes, unless it is frozen. So the end of the input also kills it.
exec "$JAVA_HOME/bin/java" "${JVM_FLAGS[@]}" "$@" < <(
    exec 2>/dev/null
    cat || true
    kill -KILL $$
)
