// Parses a file and checks it against CUDA's rules: text -> messages.
#pragma once

#include "Frontend/Parse.h"
#include "Rules/Message.h"

namespace cu2cpp {

struct RuleOptions {
  /// --rules=classic: also no device recursion, device function addresses or device launches.
  bool classic = true;
  /// --expt-relaxed-constexpr: either side may call the other's constexpr functions.
  bool relaxedConstexpr = false;
};

struct CheckOptions {
  ParseOptions parsing;
  RuleOptions rules;
  /// The -W options without the -W, in order: error, no-NAME, error=NAME...
  std::vector<std::string> warningFlags;
};

/// Returns what is wrong with the file. If it has no errors, `onValid` is shown the program first,
/// and its reports are among the result. A crash in any of this becomes a message too. Several
/// threads may check files at once.
std::vector<Message> checkFile(const CheckOptions &options, const ParseObserver &observe = nullptr,
                               const std::function<void(const Program &)> &onValid = nullptr);

/// As Frontend/Precompile.h describes. The rules do not apply to a library.
std::vector<Message> precompileHeader(const CheckOptions &options, const std::string &output);

} // namespace cu2cpp
