# Sourced by each integration test: stops at the first failure, and works in a temporary folder.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: the command exits so, and prints a line that matches the
# extended regular expression; an empty one allows any output, or none.
expect() {
  local wanted=$1 pattern=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" ]] || fail "$* exited with $status, not $wanted:"$'\n'"$output"
  grep -qE -e "$pattern" <<<"$output" || fail "$* did not print /$pattern/:"$'\n'"$output"
}

# quiet COMMAND...: the command succeeds and prints nothing.
quiet() {
  local output
  output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
  [[ -z $output ]] || fail "$* printed:"$'\n'"$output"
}

# from_elsewhere PROGRAM: runs it in another folder, where no relative path that it holds can work.
from_elsewhere() { env -C / "$PWD/$1"; }

# An empty or relative entry in a program's run path makes it load libraries from the current folder.
refuse_relative_run_path() {
  expect 1 '' grep -P 'PATH\).*(\[|:)[^/$ ]' <(readelf --dynamic "$1")
}

# Puts the shared installation, in place of the build tree, first on the search paths.
use_installation() {
  PATH=$CU2CPP_PREFIX/bin:$PATH
  export PKG_CONFIG_PATH=$CU2CPP_PREFIX/lib/pkgconfig
}

# example LANGUAGE [N [PAGE]]: prints a code block of the manual; by default the first in that
# language on the page about building.
example() {
  awk -v fence="\`\`\`$1" -v wanted="${2:-1}" \
    '/^```$/ { inside = 0 } inside { print } $0 == fence { inside = ++seen == wanted }' \
    "$CU2CPP_SOURCE_DIR/docs/${3:-building}.md"
}

# Copies a small project here. Built with -DOFFSET=1, it prints "result 21".
copy_project() { cp -r "$CU2CPP_SOURCE_DIR/test/integration/project/." .; }

# After this the project prints "result 31", if its build notices the change.
edit_project_header() { sed -i 's/kFactor = 2/kFactor = 3/' include/kernels.h; }
