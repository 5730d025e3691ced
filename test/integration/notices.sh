# What the runtime says unasked about a program's mistakes, and its silence about a correct program.
source "$(dirname "$0")/common.bash"
cp "$CU2CPP_SOURCE_DIR"/test/integration/notices/*.cu .
ulimit -c 0
cu2cc -w mistakes.cu -o mistakes -lcuda -lcublas

# Prints FILE:LINE of the line with this mark.
place() { grep -Hn "// @$1\$" mistakes.cu fault.cu | cut -d: -f1,2; }

# says HOW MARK PATTERN: the program ends as usual, and stderr has just one line, about that place.
says() {
  [[ $(./mistakes "$1" 2>report) == "done" ]] || fail "$1 changed the output or the status"
  expect 0 "^$(place "$2"): $3" cat report
  [[ $(wc -l <report) == 1 ]] || fail "$1 said more: $(cat report)"
  [[ $(CU2CPP_QUIET=1 ./mistakes "$1" 2>&1) == "done" ]] || fail "CU2CPP_QUIET did not silence $1"
}

silent() { [[ $(./mistakes "$@" 2>&1) == "done" ]] || fail "$* said: $(./mistakes "$@" 2>&1)"; }

# unread HOW PATTERN: likewise for a refusal, of which a program that reads the status hears nothing.
unread() {
  says "$1" "$1" "error: .*$2.* \[unchecked-error\]$"
  silent "$1" read
}

unread threads "kernel 'fill'.* 2048 threads, and the limit is 1024"
unread swapped '4096 threads.*<<<blocks, threads>>>'
unread zero "grid's size in x is 0, and must be from 1 to"
unread shared '65536 bytes of dynamic shared memory, and the limit is 49152'
unread reversed 'cudaMemcpy failed.*cudaMemcpyHostToDevice.* reversed'
unread address 'cudaMalloc failed.* &p'
unread long '4000 bytes, and the destination has 64'
unread fork "kernel 'fill'"
for how in argument macro arm both; do
  unread $how 'cudaFree failed'
done
says library library 'error: cublasSscal failed.*CUBLAS_STATUS_NOT_INITIALIZED \[unchecked-error\]$'
says thread thread 'error: cudaFree failed.*\[unchecked-error\]$'
says driver driver 'error: cuMemFree failed.*CUDA_ERROR_INVALID_VALUE.* 4 bytes past'
expect 134 "^$(place threads): .*\[unchecked-error\]" ./mistakes abort
expect 139 "^$(place threads): .*\[unchecked-error\]" ./mistakes crash
expect 0 'cudaErrorNoDevice: CUDA_VISIBLE_DEVICES' env CUDA_VISIBLE_DEVICES=1 ./mistakes nothing

says host host "warning: argument 2 of kernel 'ignore' .*\[host-pointer-on-device\]$"
silent correct
cu2cc objects.cu -o objects
quiet ./objects
[[ $(./objects wrong 2>&1 | grep -c "kernel 'ignore' .*\[host-pointer-on-device\]") == 2 ]] ||
  fail "new in device code silenced the notice"

./mistakes exit >output 2>report
expect 0 "^$(place forever): warning: kernel 'forever' was cut short.*\[unfinished-kernel\]" cat report
expect 0 "^$(place dropped): warning: kernel 'fill' was dropped.*\[unfinished-kernel\]" cat report
[[ $(cat output) == 'so far so good' ]] || fail "the device's output was lost at exit"
[[ $(CU2CPP_QUIET=1 ./mistakes exit 2>&1) == 'so far so good' ]] || fail "CU2CPP_QUIET did not silence exit"

# A test runner may have left the signal ignored.
interruptible=(env --default-signal=INT)
expect 130 "^$(place forever): note: kernel 'forever' was running.*\[interrupted\]" \
  "${interruptible[@]}" ./mistakes interrupt
expect 130 '^so far so good$' "${interruptible[@]}" ./mistakes interrupt
[[ -z $("${interruptible[@]}" CU2CPP_QUIET=1 ./mistakes interrupt 2>&1) ]] || fail "CU2CPP_QUIET did not silence Ctrl-C"
expect 7 '' ./mistakes handled

./mistakes slow >/dev/null 2>report &
redirected=$!
CU2CPP_QUIET=1 script -qec './mistakes slow' /dev/null </dev/null >terminal &
expect 0 "^$(place forever): note: kernel 'forever' has run for [0-9]+ s, with 0 of 1 blocks done" \
  script -qec './mistakes slow' /dev/null </dev/null
wait $!
wait $redirected
quiet cat report
[[ $(tr -d '\r' <terminal) == $'so far so good\ndone' ]] || fail "CU2CPP_QUIET did not silence progress"

for options in '-O2 -lineinfo' -G; do
  # shellcheck disable=SC2086
  cu2cc $options fault.cu -o fault
  ./fault 2>report
  expect 0 "^$(place fault): error: illegal memory access" cat report
  ! grep unchecked-error report || fail "the fault was reported twice"
done
