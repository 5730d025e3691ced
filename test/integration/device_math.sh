# Under both compilers, device math keeps CUDA's error bounds and its loops are vectorised.
here=$(dirname "$(realpath "$0")")
# shellcheck source=test/integration/common.bash
source "$here/common.bash"

# Prints the loops in an object file that use no vector arithmetic, or make a call.
scalar_loops() {
  objdump -d --no-show-raw-insn "$1" | awk '
    function report() { if (name ~ /^<loop_/ && (!vector || calls)) print name }
    />:$/ { report(); name = $2; vector = calls = 0 }
    /%[yz]mm|\tv(add|mul)ps|\.(4s|2d)/ { vector = 1 }
    /\t(call|bl)[ \t]/ { calls = 1 }
    END { report() }'
}

flags=(-std=c++17 -O3 -march=native -fno-trapping-math
  -isystem "$CU2CPP_SOURCE_DIR/runtime/include")
for compiler in "g++ -ffp-contract=fast" "clang++-19 -ffp-contract=off"; do
  $compiler "${flags[@]}" "$here/math/accuracy.cpp" -o accuracy
  ./accuracy >report || fail "$compiler: $(grep FAIL report)"
  $compiler "${flags[@]}" -c "$here/math/loops.cpp"
  scalar=$(scalar_loops accuracy && scalar_loops loops.o)
  [[ $scalar == "<loop_fmod_double>:" ]] || fail "$compiler left these loops scalar: $scalar"
done
