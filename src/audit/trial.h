// One run of the audited function.
#pragma once
#include <limits>
#include <set>
#include <string>

#include "array/experiment.h"
#include "audit/noise.h"
#include "audit/rewrite.h"

namespace weft::auditing {

/// One kind of operation on one line of the user's program. They sort by line.
struct Step {
  std::string file;
  std::uint32_t line = 0;
  std::string operation;

  friend auto operator<=>(const Step&, const Step&) = default;
};
using Steps = std::set<Step>;

/// How another program may add up a long sum.
enum class Order : std::uint8_t {
  /// Any order, such as all the positive terms first.
  worst,
  /// One in which the terms cancel as they go, as they do unless they are sorted.
  usual,
  /// No allowance is made. The run itself adds in this order.
  left_to_right,
};

struct Disturbance {
  Method method = Method::none;
  /// The size of the noise, in units of the last place.
  double ulps = 0;
  std::uint64_t seed = 0;
  /// The steps to perturb. Null stands for all.
  const Steps* only = nullptr;
  /// Whether the whole terms of long sums are shaken too. In single precision even they add up inexactly.
  bool exact_terms_too = false;
  /// Whether it shakes the inputs the opposite way to the run before.
  bool mirrored = false;
  Order order = Order::worst;

  [[nodiscard]] double gain() const { return gain_for(mirrored ? -ulps : ulps, seed); }
};

class Trial final : public detail::Experiment {
 public:
  /// After `patience` events it disturbs nothing more, so that a loop on the host can converge.
  explicit Trial(const Disturbance& disturbance,
                 std::int64_t patience = std::numeric_limits<std::int64_t>::max())
      : disturbance_(disturbance), patience_(patience) {}

  /// Launches, library calls, and operations on the host that may round.
  std::int64_t events = 0;
  /// Whether there were atomic sums, whose order changes from run to run.
  bool scattered = false;
  /// Whether there were long sums in single precision.
  bool long_single_sums = false;
  /// The steps that were perturbed.
  Steps steps;

  std::optional<runtime::Failure> launch(runtime::Context& device, const ir::Kernel& kernel,
                                         const runtime::Inputs& inputs,
                                         std::span<const detail::Site> sites) override;
  ir::Bits evaluate(ir::Op op, DType operand, DType result, std::span<const ir::Bits> x) override;
  Array disturb(Role role, const Array& a, const Array& count) override;
  [[nodiscard]] bool adds_in_order() const override { return disturbance_.order == Order::left_to_right; }

 private:
  [[nodiscard]] Method method() const { return events > patience_ ? Method::none : disturbance_.method; }
  [[nodiscard]] bool chooses(const detail::Site& site, std::string_view operation);

  Disturbance disturbance_;
  std::int64_t patience_;
};

}  // namespace weft::auditing
