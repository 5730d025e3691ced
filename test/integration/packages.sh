# The .deb and the tarball hold the same tree, which works away from the build and the sources.
source "$(dirname "$0")/common.bash"

cpack --config "$CU2CPP_BUILD_DIR/CPackConfig.cmake" -B .
mkdir tarball
tar -xf cu2cpp*.tar.gz -C tarball --strip-components=1
dpkg-deb --extract cu2cpp*.deb deb
quiet diff -r --no-dereference tarball deb/usr
expect 0 'g\+\+.*libclang-cpp.*libtbb' dpkg-deb --field cu2cpp*.deb Depends

cp "$CU2CPP_SOURCE_DIR"/samples/{vector_add.cu,check.h} .
expect 0 ' 0 are wrong' deb/usr/bin/cu2cc vector_add.cu --run -MD -MF read
{
  cat read deb/usr/bin/cu2python
  readelf --dynamic a.out deb/usr/bin/{cu2cc,cu2cpp} deb/usr/lib/cu2cpp/lib64/libcu2cpp*.so
  find deb -type l -printf '%l\n'
} >paths
expect 1 '' grep -F -e "$CU2CPP_BUILD_DIR" -e "$CU2CPP_SOURCE_DIR" paths
