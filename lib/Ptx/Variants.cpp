// The table of supported instructions and special registers. `ptx::` is <cu2cpp/ptx.h>.
#include "Ptx/Instruction.h"

#include <algorithm>
#include <iterator>

namespace cu2cpp::ptx {
namespace {

// clang-format off
constexpr Variant kVariants[] = {
    // Integer arithmetic.
    {"add", "i", "TTT", "ptx::wide($1) + ptx::wide($2)"},
    {"sub", "i", "TTT", "ptx::wide($1) - ptx::wide($2)"},
    {"add.sat", "s", "TTT", "ptx::saturated<$T>(int64_t($1) + $2)"},
    {"sub.sat", "s", "TTT", "ptx::saturated<$T>(int64_t($1) - $2)"},
    {"mul.lo", "i", "TTT", "ptx::wide($1) * ptx::wide($2)"},
    {"mul.hi", "i", "TTT", "ptx::highProduct($1, $2)"},
    {"mul.wide", "i", "WTT", "ptx::wide($1) * ptx::wide($2)"},
    {"mad.lo", "i", "TTTT", "ptx::wide($1) * ptx::wide($2) + ptx::wide($3)"},
    {"mad.hi", "i", "TTTT", "ptx::wide(ptx::highProduct($1, $2)) + ptx::wide($3)"},
    {"mad.wide", "i", "WTTW", "ptx::wide($1) * ptx::wide($2) + ptx::wide($3)"},
    {"mul24.lo", "i", "TTT", "ptx::product24($1, $2)"},
    {"mul24.hi", "i", "TTT", "ptx::product24($1, $2) >> 16"},
    {"mad24.lo", "i", "TTTT", "ptx::product24($1, $2) + $3"},
    {"mad24.hi", "i", "TTTT", "(ptx::product24($1, $2) >> 16) + $3"},
    {"sad", "i", "TTTT", "ptx::distance($1, $2) + ptx::wide($3)"},
    {"div", "i", "TTT", "$1 / cu2cpp::divisor($2)"},
    {"rem", "i", "TTT", "$1 % cu2cpp::divisor($2)"},
    {"abs", "s", "TT", "ptx::distance($1, $T(0))"},
    {"neg", "s", "TT", "0 - ptx::wide($1)"},
    {"min", "i", "TTT", "ptx::lesser($1, $2)"},
    {"max", "i", "TTT", "ptx::greater($1, $2)"},
    {"dp4a", "ii", "uTUu", "ptx::dot<4>($1, $2, 0) + $3"},
    {"dp2a.lo", "ii", "uTUu", "ptx::dot<2>($1, $2, 0) + $3"},
    {"dp2a.hi", "ii", "uTUu", "ptx::dot<2>($1, $2, 2) + $3"},

    // With carry. The flag is the variable `ptxCarry`.
    {"add.cc", "i", "TTT", "ptx::addCarrying($1, $2, false, ptxCarry)"},
    {"addc", "i", "TTT", "ptx::wide($1) + ptx::wide($2) + ptxCarry"},
    {"addc.cc", "i", "TTT", "ptx::addCarrying($1, $2, ptxCarry, ptxCarry)"},
    {"sub.cc", "i", "TTT", "ptx::subtractBorrowing($1, $2, false, ptxCarry)"},
    {"subc", "i", "TTT", "ptx::wide($1) - ptx::wide($2) - !ptxCarry"},
    {"subc.cc", "i", "TTT", "ptx::subtractBorrowing($1, $2, !ptxCarry, ptxCarry)"},
    {"mad.lo.cc", "i", "TTTT", "ptx::addCarrying($T(ptx::wide($1) * ptx::wide($2)), $3, false, ptxCarry)"},
    {"mad.hi.cc", "i", "TTTT", "ptx::addCarrying(ptx::highProduct($1, $2), $3, false, ptxCarry)"},
    {"madc.lo", "i", "TTTT", "ptx::wide($1) * ptx::wide($2) + ptx::wide($3) + ptxCarry"},
    {"madc.hi", "i", "TTTT", "ptx::wide(ptx::highProduct($1, $2)) + ptx::wide($3) + ptxCarry"},
    {"madc.lo.cc", "i", "TTTT", "ptx::addCarrying($T(ptx::wide($1) * ptx::wide($2)), $3, ptxCarry, ptxCarry)"},
    {"madc.hi.cc", "i", "TTTT", "ptx::addCarrying(ptx::highProduct($1, $2), $3, ptxCarry, ptxCarry)"},

    // Bits.
    {"and", "i", "TTT", "$1 & $2"},
    {"and", "p", "TTT", "$1 & $2"},
    {"or", "i", "TTT", "$1 | $2"},
    {"or", "p", "TTT", "$1 | $2"},
    {"xor", "i", "TTT", "$1 ^ $2"},
    {"xor", "p", "TTT", "$1 ^ $2"},
    {"not", "i", "TT", "~$1"},
    {"not", "p", "TT", "!$1"},
    {"cnot", "i", "TT", "$1 == 0"},
    {"lop3", "u", "uuuuu", "ptx::lookUpBits($1, $2, $3, $4)"},
    {"shl", "i", "TTu", "$1 << cu2cpp::shift($2)"},
    {"shr", "i", "TTu", "$1 >> cu2cpp::shift($2)"},
    {"shf.l.wrap", "u", "uuuu", "__funnelshift_l($1, $2, $3)"},
    {"shf.l.clamp", "u", "uuuu", "__funnelshift_lc($1, $2, $3)"},
    {"shf.r.wrap", "u", "uuuu", "__funnelshift_r($1, $2, $3)"},
    {"shf.r.clamp", "u", "uuuu", "__funnelshift_rc($1, $2, $3)"},
    {"popc", "u", "uT", "__popcll($1)"},
    {"clz", "u", "uT", "8 * sizeof($T) - 1 - ptx::highestBit($1)"},
    {"brev", "u", "TT", "__brevll($1) >> (64 - 8 * sizeof($T))"},
    {"bfind", "i", "uT", "ptx::highestBit($1)"},
    {"bfind.shiftamt", "i", "uT", "ptx::highestBit($1) < 0 ? -1 : int(8 * sizeof($T)) - 1 - ptx::highestBit($1)"},
    {"bfe", "i", "TTuu", "ptx::extractField($1, $2, $3)"},
    {"bfi", "u", "TTTuu", "ptx::insertField($1, $2, $3, $4)"},
    {"bmsk.clamp", "u", "uuu", "ptx::lowBits<uint32_t>($2) << cu2cpp::shift($1)"},
    {"bmsk.wrap", "u", "uuu", "ptx::lowBits<uint32_t>($2 & 31) << ($1 & 31)"},
    {"fns", "u", "uuus", "__fns($1, $2, $3)"},
    {"prmt", "u", "uuuu", "ptx::permute($1, $2, $3)"},
    {"prmt.f4e", "u", "uuuu", "ptx::permuteByMode($1, $2, $3, 0x6543543243213210)"},
    {"prmt.b4e", "u", "uuuu", "ptx::permuteByMode($1, $2, $3, 0x0123701267015670)"},
    {"prmt.rc8", "u", "uuuu", "ptx::permuteByMode($1, $2, $3, 0x3333222211110000)"},
    {"prmt.ecl", "u", "uuuu", "ptx::permuteByMode($1, $2, $3, 0x3333322232113210)"},
    {"prmt.ecr", "u", "uuuu", "ptx::permuteByMode($1, $2, $3, 0x3210221011100000)"},
    {"prmt.rc16", "u", "uuuu", "ptx::permuteByMode($1, $2, $3, 0x3232101032321010)"},

    // Video instructions.
    {"vabsdiff4.add", "uuu", "uuuu", "__vsadu4($1, $2) + $3"},
    {"vabsdiff2.add", "uuu", "uuuu", "__vsadu2($1, $2) + $3"},
    {"vadd.add", "iii", "TUVT", "ptx::wide($1) + ptx::wide($2) + ptx::wide($3)"},
    {"vsub.add", "iii", "TUVT", "ptx::wide($1) - ptx::wide($2) + ptx::wide($3)"},
    {"vabsdiff.add", "iii", "TUVT", "ptx::distance<int64_t>($1, $2) + ptx::wide($3)"},
    {"vshl.clamp.add", "iiu", "TUuT", "(ptx::wide($1) << ptx::lesser($2, 32u)) + ptx::wide($3)"},
    {"vshr.clamp.add", "iiu", "TUuT", "(int64_t($1) >> ptx::lesser($2, 32u)) + $3"},

    // Floating point. 16-bit types are computed as float, a part at a time.
    {"add", "r", "TTT", "ptx::math::add<$R>($1, $2)"},
    {"sub", "r", "TTT", "ptx::math::add<$R>($1, -$2)"},
    {"mul", "r", "TTT", "ptx::math::multiply<$R>($1, $2)"},
    {"fma", "f", "TTTT", "ptx::math::multiplyAdd<$R>($1, $2, $3)"},
    {"fma", "h", "TTTT", "ptx::narrow::multiplyAddToOdd<double>($1, $2, $3)"},
    {"mad", "f", "TTTT", "ptx::math::multiplyAdd<$R>($1, $2, $3)"},
    {"div", "f", "TTT", "ptx::math::divide<$R>($1, $2)"},
    {"div.approx", "f", "TTT", "__fdividef($1, $2)"},
    {"rcp", "f", "TT", "ptx::math::divide<$R>($T(1), $1)"},
    {"sqrt", "f", "TT", "ptx::math::squareRoot<$R>($1)"},
    {"rsqrt", "f", "TT", "1 / ptx::math::sqrt($1)"},
    {"abs", "r", "TT", "ptx::math::fabs($1)"},
    {"neg", "r", "TT", "-$1"},
    {"min", "r", "TTT", "ptx::math::fmin($1, $2)"},
    {"max", "r", "TTT", "ptx::math::fmax($1, $2)"},
    {"min.NaN", "r", "TTT", "__builtin_isunordered($1, $2) ? $1 + $2 : ptx::math::fmin($1, $2)"},
    {"max.NaN", "r", "TTT", "__builtin_isunordered($1, $2) ? $1 + $2 : ptx::math::fmax($1, $2)"},
    {"copysign", "f", "TTT", "ptx::math::copysign($2, $1)"},
    {"sin", "f", "TT", "__sinf($1)"},
    {"cos", "f", "TT", "__cosf($1)"},
    {"lg2", "f", "TT", "__log2f($1)"},
    {"ex2", "r", "TT", "cu2cpp::device::exp2f($1)"},
    {"tanh", "r", "TT", "__tanhf($1)"},
    {"testp.finite", "f", "pT", "__builtin_isfinite($1)"},
    {"testp.infinite", "f", "pT", "__builtin_isinf($1)"},
    {"testp.number", "f", "pT", "!__builtin_isnan($1)"},
    {"testp.notanumber", "f", "pT", "__builtin_isnan($1)"},

    // Comparison and selection.
    {"setp", "n", "QTT", "ptx::pair($C, !($C))"},
    {"setp.and", "n", "QTTp", "ptx::pair(($C) && $3, !($C) && $3)"},
    {"setp.or", "n", "QTTp", "ptx::pair(($C) || $3, !($C) || $3)"},
    {"setp.xor", "n", "QTTp", "ptx::pair(($C) != $3, ($C) == $3)"},
    {"set", "in", "TUU", "$C ? -1 : 0"},
    {"set", "rn", "TUU", "$C ? 1.0f : 0.0f"},
    {"selp", "n", "TTTp", "$3 ? $1 : $2"},
    {"slct", "nn", "TTTU", "$3 >= 0 ? $1 : $2"},

    // Moves and conversions.
    {"mov", "*", "TT", "$1"},
    {"cvt", "ii", "TU", "$1"},
    {"cvt.sat", "ii", "TU", "ptx::saturated<$T>($1)"},
    {"cvt.integral", "ir", "TU", "ptx::toInteger<$T>(ptx::math::roundToIntegral<$R>($1))"},
    {"cvt.integral.sat", "ir", "TU", "ptx::toInteger<$T>(ptx::math::roundToIntegral<$R>($1))"},
    {"cvt.integral", "rr", "TU", "ptx::math::roundToIntegral<$R>($1)"},
    {"cvt", "fn", "TU", "ptx::toFloating<$T, $R>($1)"},
    {"cvt", "hn", "TU", "$1"},
    {"cvt", "hf", "TUU", "ptxPart ? $1 : $2"},
    {"cvt", "ef", "TUU", "ptxPart ? $1 : $2"},
    {"cvt", "eh", "TU", "$1"},
    {"cvt", "he", "TU", "$1"},
    {"cvt.rna", "tf", "TU", "ptx::narrow::toTf32($1)"},
    {"cvt", "tf", "TU", "ptx::roundToTf32<$R>($1)"},
    {"cvt.pack.sat", "is", "uss", "ptx::packSaturated<$T>($1, $2, 0)"},
    {"cvt.pack.sat", "isu", "ussu", "ptx::packSaturated<$T>($1, $2, $3)"},
    {"cvt.pack.sat", "xsu", "ussu", "ptx::packSaturated<$T>($1, $2, $3)"},
    {"cvt.pack.sat", "ysu", "ussu", "ptx::packSaturated<$T>($1, $2, $3)"},
    {"cvta", "u", "TT", "uintptr_t(ptx::$S($1))"},
    {"cvta.to", "u", "TT", "ptx::$SAddress($1)"},
    {"isspacep.global", "", "pA", "__isGlobal($1)", "reads"},
    {"isspacep.shared", "", "pA", "__isShared($1)", "reads"},
    {"isspacep.local", "", "pA", "__isLocal($1)", "reads"},
    {"isspacep.const", "", "pA", "__isConstant($1)", "reads"},

    // Memory. A copy is finished when it returns, so only the checker minds the waits.
    {"ld", "n", "LA", "ptx::load<$T, $N>($1)", "reads"},
    {"ldu", "n", "LA", "ptx::load<$T, $N>($1)", "reads"},
    {"ld.ordered", "n", "LA", "ptx::loadOrdered<$T, $N>($1)", "atomic"},
    {"st", "n", "-AL", "ptx::store($1, $2)", "opaque"},
    {"st.ordered", "n", "-AL", "ptx::storeOrdered($1, $2)", "atomic"},
    {"prefetch", "", "-A", "__builtin_prefetch($1)", "reads"},
    {"prefetchu", "", "-A", "__builtin_prefetch($1)", "reads"},
    {"cp.async", "", "-AGu", "ptx::copy($1, $2, $3, $3)", "opaque"},
    {"cp.async", "", "-AGuu", "ptx::copy($1, $2, $3, $4)", "opaque"},
    {"cp.async", "", "-AGup", "ptx::copy($1, $2, $3, $4 ? 0 : $3)", "opaque"},
    {"cp.async.commit_group", "", "-", "CU2CPP_HINT(cu2cpp::checking::commitCopies())"},
    {"cp.async.wait_group", "", "-u", "CU2CPP_HINT(cu2cpp::checking::awaitCopies($1))"},
    {"cp.async.wait_all", "", "-", "CU2CPP_HINT(cu2cpp::checking::commitCopies(), cu2cpp::checking::awaitCopies(0))"},
    {"membar", "", "-", "__threadfence()", "fence"},
    {"fence", "", "-", "__threadfence()", "fence"},

    // Atomics; `red` is `atom` with no destination.
    {"atom.add", "i", "TAT", "ptx::update<$T>($1, [&]($T old) { return ptx::wide(old) + ptx::wide($2); })", "atomic"},
    {"atom.add", "f", "TAT", "ptx::update<$T>($1, [&]($T old) { return cu2cpp::detail::atomicSum($1, old, $2); })", "atomic"},
    {"atom.add", "h", "uAu", "ptx::addNarrow<$T, $E>($1, $2)", "atomic"},
    {"atom.min", "i", "TAT", "ptx::update<$T>($1, [&]($T old) { return ptx::lesser(old, $2); })", "atomic"},
    {"atom.max", "i", "TAT", "ptx::update<$T>($1, [&]($T old) { return ptx::greater(old, $2); })", "atomic"},
    {"atom.and", "u", "TAT", "ptx::update<$T>($1, [&]($T old) { return old & $2; })", "atomic"},
    {"atom.or", "u", "TAT", "ptx::update<$T>($1, [&]($T old) { return old | $2; })", "atomic"},
    {"atom.xor", "u", "TAT", "ptx::update<$T>($1, [&]($T old) { return old ^ $2; })", "atomic"},
    {"atom.exch", "u", "TAT", "ptx::update<$T>($1, [&]($T) { return $2; })", "atomic"},
    {"atom.cas", "u", "TATT", "ptx::update<$T>($1, [&]($T old) { return old == $2 ? $3 : old; })", "atomic"},
    {"atom.inc", "u", "uAu", "atomicInc(static_cast<unsigned *>($1), $2)", "atomic"},
    {"atom.dec", "u", "uAu", "atomicDec(static_cast<unsigned *>($1), $2)", "atomic"},

    // Warps and blocks.
    {"shfl.sync.idx", "u", "|uuuu", "ptx::shuffle(ptx::Shuffle::Index, $1, $2, $3, $4)", "warp"},
    {"shfl.sync.up", "u", "|uuuu", "ptx::shuffle(ptx::Shuffle::Up, $1, $2, $3, $4)", "warp"},
    {"shfl.sync.down", "u", "|uuuu", "ptx::shuffle(ptx::Shuffle::Down, $1, $2, $3, $4)", "warp"},
    {"shfl.sync.bfly", "u", "|uuuu", "ptx::shuffle(ptx::Shuffle::Butterfly, $1, $2, $3, $4)", "warp"},
    {"shfl.idx", "u", "|uuu", "ptx::shuffle(ptx::Shuffle::Index, $1, $2, $3, __activemask())", "warp"},
    {"shfl.up", "u", "|uuu", "ptx::shuffle(ptx::Shuffle::Up, $1, $2, $3, __activemask())", "warp"},
    {"shfl.down", "u", "|uuu", "ptx::shuffle(ptx::Shuffle::Down, $1, $2, $3, __activemask())", "warp"},
    {"shfl.bfly", "u", "|uuu", "ptx::shuffle(ptx::Shuffle::Butterfly, $1, $2, $3, __activemask())", "warp"},
    {"vote.sync.all", "p", "ppu", "__all_sync($2, $1)", "warp"},
    {"vote.sync.any", "p", "ppu", "__any_sync($2, $1)", "warp"},
    {"vote.sync.uni", "p", "ppu", "__uni_sync($2, $1)", "warp"},
    {"vote.sync.ballot", "u", "upu", "__ballot_sync($2, $1)", "warp"},
    {"match.any.sync", "u", "uTu", "__match_any_sync($2, $1)", "warp"},
    {"redux.sync.add", "i", "TTu", "__reduce_add_sync($2, $1)", "warp"},
    {"redux.sync.min", "i", "TTu", "__reduce_min_sync($2, $1)", "warp"},
    {"redux.sync.max", "i", "TTu", "__reduce_max_sync($2, $1)", "warp"},
    {"redux.sync.and", "u", "uuu", "__reduce_and_sync($2, $1)", "warp"},
    {"redux.sync.or", "u", "uuu", "__reduce_or_sync($2, $1)", "warp"},
    {"redux.sync.xor", "u", "uuu", "__reduce_xor_sync($2, $1)", "warp"},
    {"activemask", "u", "u", "__activemask()", "warp"},
    {"bar.warp.sync", "", "-u", "__syncwarp($1)", "warp"},
    {"bar.sync", "", "-u", "__syncthreads()", "barrier"},
    {"barrier.sync", "", "-u", "__syncthreads()", "barrier"},
    {"bar.sync", "", "-uu", "__barrier_sync_count($1, $2)", "waits"},
    {"barrier.sync", "", "-uu", "__barrier_sync_count($1, $2)", "waits"},
    {"bar.red.popc", "u", "uup", "__syncthreads_count($2)", "barrier"},
    {"bar.red.and", "p", "pup", "__syncthreads_and($2)", "barrier"},
    {"bar.red.or", "p", "pup", "__syncthreads_or($2)", "barrier"},
    {"nanosleep", "u", "-u", "__nanosleep($1)", "waits"},
    {"trap", "", "-", "__trap()", "opaque"},
    {"brkpt", "", "-", "__brkpt()", "opaque"},

    // Matrices.
    {"ldmatrix.sync.m8n8.x1", "u", "RA", "ptx::loadMatrices<1>($1, $X)", "warp"},
    {"ldmatrix.sync.m8n8.x2", "u", "RA", "ptx::loadMatrices<2>($1, $X)", "warp"},
    {"ldmatrix.sync.m8n8.x4", "u", "RA", "ptx::loadMatrices<4>($1, $X)", "warp"},
    {"stmatrix.sync.m8n8.x1", "u", "-AR", "ptx::storeMatrices<1>($1, $2, $X)", "warp"},
    {"stmatrix.sync.m8n8.x2", "u", "-AR", "ptx::storeMatrices<2>($1, $2, $X)", "warp"},
    {"stmatrix.sync.m8n8.x4", "u", "-AR", "ptx::storeMatrices<4>($1, $2, $X)", "warp"},
    {"movmatrix.sync.m8n8", "u", "uu", "ptx::transposeMatrix($1)", "warp"},
    {"mma.sync.m16n8k8.row.col", "rhhr", "RRRR", "ptx::multiplyFragments<16, 8, 8, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k16.row.col", "rhhr", "RRRR", "ptx::multiplyFragments<16, 8, 16, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k16.row.col", "siis", "RRRR", "ptx::multiplyFragments<16, 8, 16, $E, $N>($1, $2, $3, $F)", "warp"},
    {"mma.sync.m16n8k32.row.col", "siis", "RRRR", "ptx::multiplyFragments<16, 8, 32, $E, $N>($1, $2, $3, $F)", "warp"},
    {"mma.sync.m8n8k16.row.col", "siis", "RRRR", "ptx::multiplyFragments<8, 8, 16, $E, $N>($1, $2, $3, $F)", "warp"},
    {"mma.sync.m8n8k4.row.col", "ffff", "LLLL", "ptx::multiplyFragments<8, 8, 4, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k4.row.col", "fttf", "RRRR", "ptx::multiplyFragments<16, 8, 4, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k8.row.col", "fttf", "RRRR", "ptx::multiplyFragments<16, 8, 8, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k4.row.col", "ffff", "LLLL", "ptx::multiplyFragments<16, 8, 4, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k8.row.col", "ffff", "LLLL", "ptx::multiplyFragments<16, 8, 8, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k16.row.col", "ffff", "LLLL", "ptx::multiplyFragments<16, 8, 16, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k16.row.col", "rqqr", "RRRR", "ptx::multiplyFragments<16, 8, 16, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k32.row.col", "rqqr", "RRRR", "ptx::multiplyFragments<16, 8, 32, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m8n8k4.row.col", "rhhr", "RRRR", "ptx::multiplyInQuadPairs<true, true, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m8n8k4.row.row", "rhhr", "RRRR", "ptx::multiplyInQuadPairs<true, false, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m8n8k4.col.col", "rhhr", "RRRR", "ptx::multiplyInQuadPairs<false, true, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m8n8k4.col.row", "rhhr", "RRRR", "ptx::multiplyInQuadPairs<false, false, $E, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m8n8k32.row.col", "sxxs", "RRRR", "ptx::multiplyFields<8, 32, $E, $N>($F, $1, $2, $3)", "warp"},
    {"mma.sync.m16n8k32.row.col", "sxxs", "RRRR", "ptx::multiplyFields<16, 32, $E, $N>($F, $1, $2, $3)", "warp"},
    {"mma.sync.m16n8k64.row.col", "sxxs", "RRRR", "ptx::multiplyFields<16, 64, $E, $N>($F, $1, $2, $3)", "warp"},
    {"mma.sync.m8n8k128.row.col.and.popc", "sbbs", "RRRR", "ptx::multiplyBits<8, 128, false, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m8n8k128.row.col.xor.popc", "sbbs", "RRRR", "ptx::multiplyBits<8, 128, true, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k128.row.col.and.popc", "sbbs", "RRRR", "ptx::multiplyBits<16, 128, false, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k128.row.col.xor.popc", "sbbs", "RRRR", "ptx::multiplyBits<16, 128, true, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k256.row.col.and.popc", "sbbs", "RRRR", "ptx::multiplyBits<16, 256, false, $N>($1, $2, $3)", "warp"},
    {"mma.sync.m16n8k256.row.col.xor.popc", "sbbs", "RRRR", "ptx::multiplyBits<16, 256, true, $N>($1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k8.row.col", "fttf", "RRRRuu", "ptx::multiplySparse<8, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k16.row.col", "fttf", "RRRRuu", "ptx::multiplySparse<16, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k16.row.col", "rhhr", "RRRRuu", "ptx::multiplySparse<16, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k32.row.col", "rhhr", "RRRRuu", "ptx::multiplySparse<32, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k64.row.col", "rqqr", "RRRRuu", "ptx::multiplySparse<64, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k32.row.col", "siis", "RRRRuu", "ptx::multiplySparse<32, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k64.row.col", "siis", "RRRRuu", "ptx::multiplySparse<64, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k64.row.col", "sxxs", "RRRRuu", "ptx::multiplySparse<64, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"mma.sp.sync.m16n8k128.row.col", "sxxs", "RRRRuu", "ptx::multiplySparse<128, $E, $N>($F, $4, $5, $1, $2, $3)", "warp"},
    {"wmma.load.a.sync", "*", "MA", "ptx::Fragments<$M, $E>::Left::load<$N>($1, $X)", "warp"},
    {"wmma.load.a.sync", "*", "MAu", "ptx::Fragments<$M, $E>::Left::load<$N>($1, $X, $2)", "warp"},
    {"wmma.load.b.sync", "*", "MA", "ptx::Fragments<$M, $E>::Right::load<$N>($1, $X)", "warp"},
    {"wmma.load.b.sync", "*", "MAu", "ptx::Fragments<$M, $E>::Right::load<$N>($1, $X, $2)", "warp"},
    {"wmma.load.c.sync", "*", "MA", "ptx::Fragments<$M, $E>::Sum::load<$N>($1, $X)", "warp"},
    {"wmma.load.c.sync", "*", "MAu", "ptx::Fragments<$M, $E>::Sum::load<$N>($1, $X, $2)", "warp"},
    {"wmma.store.d.sync", "n", "-AM", "ptx::Fragments<$M, $E>::Sum::store($1, $2, $X)", "warp"},
    {"wmma.store.d.sync", "n", "-AMu", "ptx::Fragments<$M, $E>::Sum::store($1, $2, $X, $3)", "warp"},
    {"wmma.mma.sync", "n**n", "MMMM", "ptx::multiplyFragments<$M, $E, $N>($1, $2, $3, $F)", "warp"},
};

constexpr Variant kSpecialRegisters[] = {
    {"%tid.x", "", "", "cu2cpp::builtin::threadIdx.x", "thread"},
    {"%tid.y", "", "", "cu2cpp::builtin::threadIdx.y", "thread"},
    {"%tid.z", "", "", "cu2cpp::builtin::threadIdx.z", "thread"},
    {"%ntid.x", "", "", "cu2cpp::builtin::blockDim.x", "thread"},
    {"%ntid.y", "", "", "cu2cpp::builtin::blockDim.y", "thread"},
    {"%ntid.z", "", "", "cu2cpp::builtin::blockDim.z", "thread"},
    {"%ctaid.x", "", "", "cu2cpp::builtin::blockIdx.x", "thread"},
    {"%ctaid.y", "", "", "cu2cpp::builtin::blockIdx.y", "thread"},
    {"%ctaid.z", "", "", "cu2cpp::builtin::blockIdx.z", "thread"},
    {"%nctaid.x", "", "", "cu2cpp::builtin::gridDim.x", "thread"},
    {"%nctaid.y", "", "", "cu2cpp::builtin::gridDim.y", "thread"},
    {"%nctaid.z", "", "", "cu2cpp::builtin::gridDim.z", "thread"},
    {"%laneid", "", "", "ptx::lane()", "thread"},
    {"%warpid", "", "", "(ptx::threadRank() / 32)", "thread"},
    {"%nwarpid", "", "", "64u"},
    {"WARP_SZ", "", "", "32u"},
    {"%lanemask_eq", "", "", "(1u << ptx::lane())", "thread"},
    {"%lanemask_lt", "", "", "~(~0u << ptx::lane())", "thread"},
    {"%lanemask_le", "", "", "~(~1u << ptx::lane())", "thread"},
    {"%lanemask_gt", "", "", "(~1u << ptx::lane())", "thread"},
    {"%lanemask_ge", "", "", "(~0u << ptx::lane())", "thread"},
    {"%smid", "", "", "ptx::multiprocessor()", "thread"},
    {"%nsmid", "", "", "cu2cpp::multiprocessorCount()"},
    {"%clock", "", "", "uint32_t(clock64())", "atomic"},
    {"%clock64", "", "", "clock64()", "atomic"},
    {"%globaltimer", "", "", "ptx::nanoseconds()", "atomic"},
};
// clang-format on

bool allows(char letter, const Type *type) {
  const std::string_view kinds = letter == 'i'   ? "su"
                                 : letter == 'r' ? "fh"
                                 : letter == 'n' ? "sufh"
                                                 : "";
  return (letter == '*' && !type->isOnlyPacked()) || letter == type->kind ||
         kinds.find(type->kind) != std::string_view::npos;
}

/// The modifiers in alphabetical order, since ptxas takes them in any. The opcode and the layouts
/// keep their order, in front: the first layout is that of the left operand.
std::vector<std::string_view> partsOf(std::string_view key) {
  std::vector<std::string_view> parts, modifiers;
  for (size_t start = 0; start < key.size();) {
    const std::string_view part = key.substr(start, key.find('.', start) - start);
    (start == 0 || part == "row" || part == "col" ? parts : modifiers).push_back(part);
    start += part.size() + 1;
  }
  std::ranges::sort(modifiers);
  parts.insert(parts.end(), modifiers.begin(), modifiers.end());
  return parts;
}

} // namespace

std::vector<const Variant *> findVariants(const Instruction &instruction) {
  std::vector<const Variant *> found;
  const std::vector<std::string_view> parts = partsOf(instruction.key);
  for (const Variant &variant : kVariants)
    if (variant.key.size() == instruction.key.size() && partsOf(variant.key) == parts &&
        std::equal(variant.types.begin(), variant.types.end(), instruction.types.begin(),
                   instruction.types.end(), allows))
      found.push_back(&variant);
  return found;
}

const Variant *findSpecialRegister(std::string_view name) {
  const auto *found = std::find_if(std::begin(kSpecialRegisters), std::end(kSpecialRegisters),
                                   [&](const Variant &variant) { return variant.key == name; });
  return found == std::end(kSpecialRegisters) ? nullptr : found;
}

} // namespace cu2cpp::ptx
