// Arithmetic, branches, loops, jumps and the thread's own memory.
#include "Rules.h"

namespace fuzz {

const Feature &basicFeature() {
  static const Feature kFeature = {
      .name = "basics",
      .statements =
          {
              {"$p $(= | += | ^= | -=) $r;"},
              {"$p $(+= | ^=) $r;"},
              {"unsigned @v = $r;$word(@v)"},
              {"$(size_t | unsigned long long | unsigned short | unsigned char) @v = "
               "$r;$integer(@v)"},
              {"$(int | unsigned | size_t | long) @v = $i $( | % 32 | % 50u) + $b;$known(@v)",
               kVarying},
              {"$own $(= | +=) $x;"},
              {"$own = $x; $v += $own;"},
              {"if ($c) {\n$body}", kNests},
              {"if ($t) {\n$body}", kNests | kVarying},
              {"if ($c) {\n$body} else {\n$body}", kNests},
              {"$(bool | int) @on = $c; $v += $x;\nif ($( | !)@on$( |  && n > 99)) {\n$body}",
               kNests},
              {"for (int @i = 0; @i < int($r % 6); ++@i) {\n$loop(@i)}", kNests},
              {"for (int @i = 0; @i < $(3 | 4 | n % 7); @i++) {\n$loop(@i)}", kNests},
              {"for (unsigned @i = $(1 | 5 | 16); @i > 0; @i >>= 1) {\n$loop(@i)}", kNests},
              {"int @i = $r % 4; do {\n$loop(@i)} while (--@i > 0);", kNests},
              {"unsigned @i = $r % 5; while (@i-- > 0) {\n$loop(@i)}", kNests},
              {"for ($(int | unsigned | size_t) @i = $i; @i < n; @i += 150) {\n$loop(@i)}",
               kNests | kVarying},
              {"for ($(int | unsigned | size_t) @i = gid; @i < n; "
               "@i += blockDim.x * gridDim.x + 90) {\n$loop(@i)}",
               kNests | kVarying},
              {"switch ($r % 5) { case 1: {\n$body} $( | break;) default: {\n$body} break; "
               "case 3: case 4: {\n$body} }",
               kNests},
              {"switch ($r % 3) { case 0: {\n$body} break; case 2: {\n$body} }", kNests},
              {"if ($c) $(break | continue);", kJumps},
              {"if ($c) { $v += $x; $(break | continue); }", kJumps},
              {"if ($t && $t) { $own = $v; return; }", kReturns},
              {"if (gid >= n) return;", kReturns},
              {"if ($t) return $x;", kResult},
              {"$v += $helper(in, &$own, s, n, gid, rank, threads, $x, $b, $w);", kHelper},
          },
      .values =
          {
              {"($r $(+ | + | - | ^ | * | &) $r)"},
              {"($r $(+ | -) $l)"},
              {"($r * $(0 | 1 | 2 | 3 | 4)u)"},
              {"($r $(/ | %) $(3u | 8u | ($l % 9 + 1)))"},
              {"($r $(<< | >>) $(1 | 5 | ($l & 31)))"},
              {"($c ? $r : $r)"},
              {"$(min | max)($r, $r)"},
              {"in[$r $(% 1024 | & 1023 | % 100)]"},
              {"in[$i + $k % 64]", kVarying},
              {"$own", kVarying},
              {"unsigned($(int | unsigned | size_t)($i + $k % 99) $(/ | %) "
               "$(n | 20 | (n % 20 * 2 - 5)))",
               kVarying},
          },
      .conditions =
          {
              {"($c $(&& | && | ||) $c)"},
              {"($r % 5 $(< | <= | > | >= | == | !=) $(0 | 1 | 2 | 3 | 4))"},
              {"($r $(& 1 | & 6 | < $r))"},
              {"$( | ! | !)($(int | unsigned | size_t | long)($i$( |  - 9)) "
               "$( | % 12 | % (n % 20 * 2 - 5) | % (n % 3 + 1)))",
               kVarying},
              {"(${T:$(int | unsigned | size_t | long)}($(1 | 2)u * $i $(+ | -) $k) "
               "$(< | < | <= | > | >= | == | !=) ${T}($k))",
               kVarying},
              {"($i $(< | >= | + 3 <) n)", kVarying},
          },
  };
  return kFeature;
}

} // namespace fuzz
