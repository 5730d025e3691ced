# The table of CU2CPP_PROFILE and the timeline of CU2CPP_TRACE.
source "$(dirname "$0")/common.bash"
cp "$CU2CPP_SOURCE_DIR/test/integration/profiler/work.cu" .
cu2cc -O1 work.cu -o work
quiet ./work

quiet sh -c 'CU2CPP_PROFILE=1 ./work 2>table'
row='^ +[0-9.]+% +[0-9.]+ +'
expect 0 "${row}3 +[0-9.]+  scale \(work.cu:4\) +lowered$" cat table
expect 0 "${row}2 +[0-9.]+  recurse \(work.cu:12\) +fibers, because it has no lowered form" cat table
expect 0 "${row}1 +[0-9.]+  copy from host to device +1024 bytes$" cat table
expect 0 "${row}1 +[0-9.]+  copy from device to host +1024 bytes$" cat table
awk '/%/ { sum += $1 } END { exit !(sum > 99.5 && sum < 100.5) }' table || fail "the shares are not of a whole"
expect 2 "CU2CPP_PROFILE is 'yes'" env CU2CPP_PROFILE=yes ./work

quiet env CU2CPP_TRACE='a trace.json' ./work
python3 - <<'END'
import json

events = json.load(open("a trace.json", encoding="utf-8"))["traceEvents"]
named = lambda name: [event for event in events if event["name"] == name]
track = lambda event: (event["pid"], event["tid"])
track_names = {track(event): event["args"]["name"] for event in named("thread_name")}

scales, recursions = named("scale"), named("recurse")
assert len(scales) == 3 and scales[0]["args"]["launch"] == "<<<(4,1,1), (64,1,1)>>>"
assert [track_names[track(event)] for event in recursions] == ["side", "side"]
assert track(scales[0]) != track(recursions[0])
assert scales[-1]["ts"] + scales[-1]["dur"] <= recursions[0]["ts"]

annotations = [(event["ph"], event["name"]) for event in events if event.get("cat") == "nvtx"]
assert annotations == [("B", "main"), ("B", 'a "quoted"\tname \\ é ÿ'), ("E", ""), ("b", "wide ü"),
                       ("e", "wide ü"), ("i", "done"), ("i", "kept"), ("E", "")], annotations
END
quiet env CU2CPP_TRACE=rank-%p.json ./work
expect 0 '^rank-[0-9]+\.json$' ls
expect 2 'CU2CPP_TRACE .* cannot be written' env CU2CPP_TRACE=absent/trace.json ./work

# NVTX needs no library, in C too.
printf '#include <nvtx3/nvToolsExt.h>\nint main(void) { return nvtxRangePushA("x") != -2; }\n' >alone.c
quiet gcc -Wall -Wextra -I"$CU2CPP_SOURCE_DIR/runtime/include" alone.c -o alone
quiet ./alone
