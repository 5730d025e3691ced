# check_scenarios SOURCE PROGRAM [UNCHECKED] [POLLING]: each scenario that the source marks is reported
# at its marked lines and no others, and in the same words on a second run. The scenario "clean" is
# silent. Those whose checks match the pattern UNCHECKED are left out. In those whose names match
# POLLING, a kernel polls a word that the host writes, so how often they race depends on timing.
check_scenarios() {
  local source=$1 program=$2 unchecked=${3:-^$} polling=${4:-^$}
  local marks scenarios scenario expected status found
  marks=$(grep -noP '// \K[a-z-]+: [a-z-]+$' "$source")
  quiet "$program" clean
  mapfile -t scenarios < <(cut -d: -f2 <<<"$marks" | sort -u)
  for scenario in "${scenarios[@]}"; do
    expected=$(sed -n "s/:$scenario://p" <<<"$marks" | sort -u)
    [[ ! $expected =~ $unchecked ]] || continue
    status=0
    "$program" "$scenario" 2>report || status=$?
    found=$(sed -En "s/^$source:([0-9]+): error: .*\[(.*)\]$/\1 \2/p" report | sort -u)
    [[ $status == 1 && $found == "$expected" ]] ||
      fail "$program $scenario: status $status, expected $expected, got:"$'\n'"$(cat report)"
    ! grep '^cu2cpp: error: ' report || fail "$program $scenario: a finding has no line"
    "$program" "$scenario" 2>again || true
    [[ ! $scenario =~ $polling ]] || sed -i '/: note: this happened /d' report again
    diff report again || fail "$program $scenario: the second report differs"
  done
}
