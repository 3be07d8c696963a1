// Carrying values to the place where paths through a kernel meet.
#pragma once
#include <memory>
#include <vector>

#include "matlab/layout.h"
#include "matlab/session.h"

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
  /// The values after the region has closed.
  [[nodiscard]] Values finish();

 private:
  class Carrier;
  class Register;

  [[nodiscard]] Values read();

  Session& session_;
  std::vector<Layout>& layouts_;
  std::vector<Carrier> carriers_;
  std::uint64_t outer_;
  /// The length of Session::writes before the region, and what the paths that arrived added to it.
  std::size_t mark_;
  std::vector<const detail::Variable*> written_;
  bool settled_ = true;
  bool reached_ = false;
  bool finished_ = false;
};

}  // namespace weft::matlab
