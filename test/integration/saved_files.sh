# Files as people save them give the clean file's result, through both commands.
source "$(dirname "$0")/common.bash"
result='^one two 4 18 71 70 32$'
read -ra package <<<"$(pkg-config --cflags --libs cu2cpp)"

# save FOLDER FILTER: copies the sources there through the filter.
save() {
  mkdir "$1"
  for file in main.cu scale.inc; do
    "$2" <"$CU2CPP_SOURCE_DIR/test/integration/saved/$file" >"$1/$file"
  done
}
windows() { printf '\xef\xbb\xbf' && sed 's/$/\r/' | head -c -2; }
old_mac() { iconv -f UTF-8 -t LATIN1 | tr '\n' '\r'; }

save clean cat
expect 0 "$result" cu2cc clean/main.cu --run

# shellcheck disable=SC2016
odd='it'\''s "é" \n $x *'
save "$odd" windows
expect 0 'main.cu:4:.*runs as split loops' cu2cc --explain "$odd/main.cu" -o odd
expect 0 "$result" ./odd

# A header is looked for beside the link, not beside its target.
save old old_mac
mkdir links
mv old/scale.inc links
ln -s ../old/main.cu "links/$odd.cu"
ln -s links folder
expect 0 'runs as split loops' cu2cpp --explain "folder/$odd.cu" -o linked.cpp
g++ linked.cpp "${package[@]}" -o linked
expect 0 "$result" ./linked
