// What one arrayfun keeps while it traces its function, and between attempts at that.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "array/operation.h"
#include "matlab/values/numeric.h"

namespace weft::matlab {

/// Something that a first attempt takes for granted: a node of the syntax tree, and which question about it.
using Hope = std::pair<const void*, std::uint64_t>;

/// Thrown by the trace, or by the kernel, to have the function traced again without a hope.
struct Refuted {
  Hope hope;
};

/// Thrown where every path has ended in a check that fails.
struct Unreachable {};

class Session {
 public:
  /// Becomes this thread's current one. `refuted` outlives it.
  explicit Session(const std::set<Hope>& refuted);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Null unless a function is being traced.
  [[nodiscard]] static Session* current();

  [[nodiscard]] bool hopes(const Hope& hope) const { return !refuted_->contains(hope); }

  /// Whether any hope about a node has been refuted.
  [[nodiscard]] bool has_doubts(const void* node) const {
    const auto found = refuted_->lower_bound({node, 0});
    return found != refuted_->end() && found->first == node;
  }

  /// A value read from a local array now.
  [[nodiscard]] Value resident(std::shared_ptr<detail::Variable> variable, std::uint32_t resizable) const;
  /// Null unless its local array still holds it, whichever way the kernel got here.
  [[nodiscard]] const Residence* residence_of(const Value& a) const;

  /// The node being traced.
  const void* expression = nullptr;

  /// The local arrays written on the path being traced. Null marks the start of a loop, which may write any.
  std::vector<const detail::Variable*> writes;

 private:
  const std::set<Hope>* refuted_;
  Session* previous_;
};

/// As `assume`, for one of several questions that a line of Weft's code asks.
[[nodiscard]] bool assume_variant(const Array& condition, std::uint64_t variant,
                                  std::source_location where = std::source_location::current());
/// A logical scalar's value, which shapes the code and so must be the same for every element. If it is
/// not, the kernel fails as `unsupported` with this message.
[[nodiscard]] bool decide(const Array& condition, std::string_view message,
                          std::source_location where = std::source_location::current());

/// "message (element 3, at file:line)"
[[nodiscard]] std::string located(const std::string& message, const detail::SourceLocation& site,
                                  std::optional<std::int64_t> element = {});
/// Inside a handler: if the exception is an error in the user's program, makes the kernel raise it for the
/// elements that get here. Any other is thrown again.
void defer_error();

}  // namespace weft::matlab
