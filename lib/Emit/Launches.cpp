#include "Emit/Launches.h"

using namespace clang;

namespace cu2cpp {

void rewriteLaunch(const CUDAKernelCallExpr &launch, const SourceLog &log, Rewrite &edits) {
  const std::optional<TokenRange> whole = log.rangeOf(launch.getSourceRange());
  if (!whole)
    return;
  const unsigned open = log.next(whole->first, tok::lesslessless);
  unsigned arguments = open;
  while (arguments < whole->last && log.closing(arguments) != whole->last)
    arguments = log.closing(arguments) + 1;
  const std::string kernel = Rewrite(log).printInline({whole->first, open - 1});
  edits.replace({whole->first, open}, "(cu2cpp::configure(");
  edits.replace({arguments - 3, arguments - 1}, "), " + kernel);
  edits.wrap({arguments, whole->last}, "", ")");
}

void rewriteNoinline(const SourceLog &log, Rewrite &edits) {
  for (unsigned i = 0; i < log.tokens.size(); ++i) {
    const bool inAttribute =
        i > 0 && (log.tokens[i - 1].kind == tok::l_paren || log.tokens[i - 1].kind == tok::comma ||
                  log.tokens[i - 1].kind == tok::coloncolon);
    if (log.tokens[i].spelling == "__noinline__" && !inAttribute)
      edits.replace({i, i}, "__attribute__((noinline))");
  }
}

} // namespace cu2cpp
