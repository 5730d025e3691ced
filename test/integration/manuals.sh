# The installed man pages and shell completions hold the options that --help lists.
source "$(dirname "$0")/common.bash"
share=$CU2CPP_PREFIX/share

for command in cu2cpp cu2cc; do
  "$command" --help | grep -oP '^  (-\S,)?\K--[\w-]+' >options
  (($(wc -l <options) > 20)) || fail "$command --help lists too few options"
  sed 's/\\-/-/g' "$share/man/man1/$command.1" >page
  while read -r option; do
    grep -qE -e "^\.B .*$option\b" page || fail "the man page of $command lacks $option"
    grep -qF -e "\"*$option" "$share/zsh/site-functions/_$command" || fail "Zsh lacks $option"
    grep -qF -e "-l ${option#--} " "$share/fish/vendor_completions.d/$command.fish" ||
      fail "fish lacks $option"
  done <options
  # shellcheck source=/dev/null
  source "$share/bash-completion/completions/$command"
done

# offers WORD...: what Bash offers for the last word of a command line.
offers() {
  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
  "_$1" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
expect 0 '^--sanitize$' offers cu2cc a.cu --sani
expect 0 '^c c\+\+ cu$' offers cu2cc -x ''
expect 0 '^--diagnostics-format$' offers cu2cpp --diag
expect 0 '^classic nvcc$' offers cu2cpp --rules =
expect 0 '^fibers$' offers cu2cpp --schedule = f
expect 0 '^$' offers cu2cpp -o ''
