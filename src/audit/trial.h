// One run of the audited function.
#pragma once
#include <limits>
#include <optional>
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
  /// The steps to perturb or narrow. Null stands for all.
  const Steps* only = nullptr;
  /// The magnitude of the constant to narrow. 0 stands for all.
  double only_constant = 0;
  /// Narrow only the arrays of this size, as they are read. Their size identifies them from run to run, as
  /// their address would not.
  std::optional<std::size_t> only_bytes{};
  /// Whether it narrows to a decoy of single precision: see `narrowed`.
  bool decoy = false;
  /// Whether whole-number terms of long sums get noise too. In single precision even they add up inexactly.
  bool exact_terms_too = false;
  /// Whether the inputs' noise, or the decoy, is the opposite of the previous run's.
  bool mirrored = false;
  Order order = Order::worst;

  [[nodiscard]] double gain() const;
};

/// What a run shows of the function.
struct Profile {
  /// Whether there were atomic sums, whose order changes from run to run.
  bool scattered = false;
  /// Whether anything was rounded in single precision, and whether a long sum was.
  bool uses_single = false;
  bool long_single_sums = false;
  /// The terms of the longest sum whose length the host knows.
  std::int64_t longest_sum = 0;
  /// The magnitudes of the first few constants that single precision cannot hold.
  std::set<double> constants;
  /// The sizes in bytes of the first few arrays that were read.
  std::set<std::size_t> arrays;

  /// How often the function read values, and the last of them.
  std::int64_t reads = 0;
  Array last_read;
  /// The functions that computed out of the audit's reach.
  std::set<std::string, std::less<>> unseen;
  /// Whether any such function got its inputs without noise, so that nothing is known of its conditioning.
  bool has_noiseless_inputs = false;
};

class Trial final : public detail::Experiment {
 public:
  /// After `max_events` events it adds no more noise, so that a loop on the host can converge.
  explicit Trial(const Disturbance& disturbance,
                 std::int64_t max_events = std::numeric_limits<std::int64_t>::max())
      : disturbance_(disturbance), max_events_(max_events) {}

  /// Launches, library calls, and operations on the host that may round.
  std::int64_t events = 0;
  Profile profile;
  /// The steps that were perturbed.
  Steps steps;

  std::optional<runtime::Failure> launch(runtime::Context& device, const ir::Kernel& kernel,
                                         const runtime::Inputs& inputs,
                                         std::span<const detail::SourceLocation> sites) override;
  ir::Bits evaluate(ir::Op op, DType operand, DType result, std::span<const ir::Bits> x) override;
  Array disturb(Role role, const Array& a, const Array& count) override;
  [[nodiscard]] bool adds_in_order() const override { return disturbance_.order == Order::left_to_right; }
  Array hand_over(const Array& a) override;
  void note_unseen(std::string_view function, bool handed_over) override;

 private:
  [[nodiscard]] Method method() const { return events > max_events_ ? Method::none : disturbance_.method; }
  [[nodiscard]] bool chooses(const detail::SourceLocation& site, std::string_view operation);
  void note_array(std::size_t bytes);
  void note_inputs(const ir::Kernel& kernel, const runtime::Inputs& inputs);
  [[nodiscard]] Array disturb_as(std::string_view name, Role role, const Array& a, const Array& count);

  Disturbance disturbance_;
  std::int64_t max_events_;
};

}  // namespace weft::auditing
