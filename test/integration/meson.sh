# The manual's Meson project builds with cu2cc as its CUDA compiler.
source "$(dirname "$0")/common.bash"
use_installation
copy_project
example meson >meson.build
example ini >cpu.ini

CUDA_PATH=$CU2CPP_PREFIX/lib/cu2cpp meson setup build --native-file cpu.ini \
  --prefix "$PWD/installed"
meson compile -C build
expect 0 '^result 21$' build/app
meson install -C build
rm -r build
expect 0 '^result 21$' from_elsewhere installed/bin/app
