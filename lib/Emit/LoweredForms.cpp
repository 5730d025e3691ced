#include "Emit/LoweredForms.h"

namespace cu2cpp {

std::vector<std::string> passNames() { return {}; }

std::vector<std::string> loweredForms(const FunctionText &,
                                      const std::vector<InstanceGroup> &groups, const std::string &,
                                      const Inventory &, DeviceContext &,
                                      const TranslateOptions &) {
  return std::vector<std::string>(groups.size());
}

} // namespace cu2cpp
