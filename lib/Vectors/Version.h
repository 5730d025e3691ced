// A round that has been analysed for chunks of one width, and is ready to be emitted.
#pragma once

#include "Vectors/Memory.h"

namespace cu2cpp::vectors {

class Version {
public:
  /// With a `width` of 0 it chooses one. Throws Declined.
  Version(const LaneLoop &loop, const Storage &storage, const Assumptions &assumptions,
          unsigned width, FunctionAnalysisManager &analyses);

  const Assumptions &assumptions() const { return assumptions_; }
  const Round &round() const { return round_; }
  const Shapes &shapes() const { return *shapes_; }
  const Accesses &accesses() const { return *accesses_; }
  const TargetTransformInfo &target() const { return target_; }
  unsigned width() const { return shapes_->width(); }

  /// Of one chunk.
  double cost(bool masked) const;
  /// Whether the loop's lanes are known to be whole chunks.
  bool fillsChunks(unsigned width) const;

private:
  void chooseWidth();
  unsigned naturalWidth() const;
  void analyse(unsigned width);
  bool canRun(const Instruction &instruction) const;

  const LaneLoop &loop_;
  const Storage &storage_;
  Assumptions assumptions_;
  const TargetTransformInfo &target_;
  Round round_;
  FunctionAnalysisManager &analyses_;
  std::optional<Shapes> shapes_;
  std::optional<Accesses> accesses_;
};

} // namespace cu2cpp::vectors
