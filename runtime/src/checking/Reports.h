// The findings as files: SARIF for tools, and a page for people.
#pragma once

#include "checking/Findings.h"

namespace cu2cpp::runtime::checker {

using Reported = std::vector<const Finding *>;

/// A SARIF 2.1.0 log.
std::string renderSarif(const Reported &findings);

/// One self-contained HTML page: the sources, with the findings and the profile on their lines.
std::string renderPage(const Reported &findings);

} // namespace cu2cpp::runtime::checker
