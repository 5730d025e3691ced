# The runtime under load, at exit and under each of its environment variables.
source "$(dirname "$0")/common.bash"

cu2cc -O1 "$CU2CPP_SOURCE_DIR/test/integration/runtime/load.cu" -o load
unset CU2CPP_THREADS

for strain in launches streams threads idle; do
  quiet timeout 100 ./load $strain
done
quiet env CU2CPP_THREADS=1 CUDA_LAUNCH_BLOCKING=1 timeout 100 ./load threads
quiet env CU2CPP_THREADS=5 timeout 100 ./load threads

expect 0 '^3 blocks$' env CU2CPP_MEMORY=350 ./load exhaust
expect 0 '^[0-9]+ blocks$' prlimit --as=$((2 << 30)) ./load exhaust

expect 0 '^hello from the device$' timeout 100 ./load leave
[[ $(OUTSIDE_MAIN=1 timeout 100 ./load workers | grep -c hello) == 2 ]] ||
  fail "a kernel did not run before or after main"

expect 0 '^3 devices, access 1, result 3$' env CU2CPP_DEVICES=3 ./load devices
expect 0 '^300 2100 4100 300 100 100 101 100 $' env CU2CPP_DEVICES=3 ./load variables

expect 0 '^7 workers$' env CU2CPP_THREADS=7 ./load workers
expect 0 '^1 workers$' env OMPI_COMM_WORLD_LOCAL_SIZE="$(nproc --all)" ./load workers
for value in 0 -1 2x 99999999999; do
  expect 2 "CU2CPP_THREADS is '$value', but must be a whole number" \
    env CU2CPP_THREADS=$value ./load workers
done

cu2cc -O1 "$CU2CPP_SOURCE_DIR/test/integration/runtime/limits.cu" -o limits
for threads in 0 1 2 3 5 9; do
  quiet env CU2CPP_THREADS=8 timeout 100 ./limits $threads
done
quiet env CU2CPP_THREADS=2 timeout 100 ./limits stacks
quiet timeout 100 ./limits forks
