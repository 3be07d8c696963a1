// Values that are the same for a whole launch, and that the host can compute.
#pragma once
#include <span>
#include <vector>

#include "ir/kernel.h"

namespace weft::ir {

/// For each instruction, whether it is outside every region and follows from constants and params by
/// exact scalar operations.
[[nodiscard]] std::vector<bool> find_invariants(const Kernel& kernel);

/// The same, but within regions too.
[[nodiscard]] std::vector<bool> find_uniforms(const Kernel& kernel);

/// The instructions that some values are computed from, themselves included, in order.
[[nodiscard]] std::vector<Value> find_dependencies(const Kernel& kernel, std::span<const Value> wanted);

/// Just the instructions that some uniform i64 values need, so that computing them for a launch is quick.
class HostValues {
 public:
  HostValues() = default;
  HostValues(const Kernel& kernel, std::span<const Value> wanted);

  /// One number for each wanted value, given one scalar for each param.
  [[nodiscard]] std::vector<std::int64_t> evaluate(std::span<const Bits> scalars) const;
  /// Whether they need no params.
  [[nodiscard]] bool is_constant() const;

 private:
  std::vector<Inst> steps_;
  std::vector<Value> results_;
};

}  // namespace weft::ir
