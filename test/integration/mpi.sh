# The halo-exchange sample gives the same result on four ranks as on one.
source "$(dirname "$0")/common.bash"

read -ra mpi <<<"$(pkg-config --cflags --libs mpi-c)"
cu2cc -O2 "$CU2CPP_SOURCE_DIR/samples/mpi/halo_exchange.cu" "${mpi[@]}" -o halo_exchange

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
run_on() {
  timeout 120 mpirun --oversubscribe -n "$1" --mca plm_rsh_agent false --mca pml ob1 \
    --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo ./halo_exchange
}
one=$(run_on 1)
expect 0 '^heat (999\.99|1000\.00).*distance (199\.99|200\.00)' echo "$one"
[[ $(run_on 4) == "$one" ]] || fail "four ranks did not print: $one"
