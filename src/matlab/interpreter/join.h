// Carrying values to the place where paths through a kernel meet.
#pragma once
#include <memory>
#include <vector>

#include "matlab/values/layout.h"
#include "matlab/values/session.h"

namespace weft::matlab {

/// The kernel's variables for one attempt at tracing a branch or a loop. They must be declared before the
/// region, when the classes and sizes that arrive are not yet known. So an attempt uses the layouts that
/// earlier ones found, and if it has to widen them it is dropped and repeated.
class Join {
 public:
  /// `entry` has the values before the region, one for each layout. In a loop they are the first to arrive.
  Join(Session& session, std::vector<Layout>& layouts, const Values& entry, bool is_loop);
  Join(const Join&) = delete;
  Join& operator=(const Join&) = delete;
  ~Join();

  /// Ends a path with these values.
  void arrive(const Values& values);
  /// Starts another path from the region's entry.
  void rewind();
  /// Whether the layouts held everything that arrived.
  [[nodiscard]] bool is_settled() const { return settled_; }
  [[nodiscard]] bool is_reached() const { return reached_; }

  /// The values at the top of a loop's body.
  [[nodiscard]] Values enter_loop();
  /// Whether a loop's variable starts in a class that it never has at the end of an iteration.
  [[nodiscard]] bool outgrows_entry() const;
  /// The values after the region has closed. `has_run` says that a loop had at least one iteration.
  [[nodiscard]] Values finish(bool has_run = false);

 private:
  class Carrier;
  class Register;
  /// Where values come from, as bits.
  enum Source : std::uint8_t { from_entry = 1, from_path = 2, from_earlier_trace = 4 };

  [[nodiscard]] Values read(unsigned sources);

  Session& session_;
  std::vector<Layout>& layouts_;
  std::vector<Carrier> carriers_;
  std::uint64_t outer_;
  /// The length of Session::writes before the region, and what the paths that arrived added to it.
  std::size_t mark_;
  std::vector<const detail::Variable*> written_;
  bool is_loop_;
  bool settled_ = true;
  bool reached_ = false;
  bool finished_ = false;
};

}  // namespace weft::matlab
