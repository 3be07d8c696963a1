#pragma once
#include <cstdint>
#include <vector>

#include "array/lowering.h"

namespace weft::detail {

/// What a Var refers to. In a trace it is IR variables or a local; outside, just the latest value.
class Variable final : public Source {
 public:
  /// Bit k of `resizable` lets axis k take another extent with each value.
  explicit Variable(const Array& initial, std::uint32_t resizable = 0);

  [[nodiscard]] NodePtr read() override;
  /// `value` has the variable's type, and its shape apart from the resizable axes.
  void write(const Array& value);

  [[nodiscard]] DType type() const { return type_; }
  [[nodiscard]] Extents shape();
  [[nodiscard]] bool is_traced() const { return region_ != 0; }
  /// Refuses a write from inside arrayfun to a variable outside it.
  void check_writable() const;

  /// The value of one that is not traced, to be changed in place.
  [[nodiscard]] NodePtr& slot() { return value_; }

  // For changing part of a traced one.

  /// Returns `node`, stored first if it reads this variable. In `v(i) = f(v)`, all of the right side must be
  /// read before anything is written.
  [[nodiscard]] NodePtr detached(const NodePtr& node) const;
  void put(ir::Value position, Scalar value);
  /// Gives the resizable axes these extents. Elements keep their linear positions; new ones are unset.
  void resize(const Extents& shape);

 private:
  [[nodiscard]] bool is_register() const { return register_.re != ir::no_value; }

  DType type_;
  Extents shape_;
  std::uint64_t region_;
  /// If traced, the latest read, which holds while the trace is at `epoch_`.
  NodePtr value_;
  std::uint64_t epoch_ = 0;
  /// Every read that may still be part of a lazy array.
  std::vector<std::weak_ptr<Node>> reads_;
  Scalar register_;
  Storage local_;
  /// For each axis its variable, or no_value if it is not resizable.
  std::vector<ir::Value> extents_;
};

}  // namespace weft::detail
