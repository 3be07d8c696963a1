// Making arrays from scalar code, in three ways that each serve whole arrays and kernels alike.
#pragma once
#include <optional>
#include <type_traits>
#include <vector>

#include "array/lowering.h"
#include "array/map.h"
#include "ops/term.h"

namespace weft::detail {

/// An array as scalar code reads it. Nothing is checked.
class Input {
 public:
  Input(Lowering& out, NodePtr node) : out_(&out), node_(std::move(node)) {}

  [[nodiscard]] Term operator[](const Term& position) const;
  /// Missing axes are at 0, and those beyond the rank are ignored.
  [[nodiscard]] Term at(const std::vector<Term>& axes) const;
  [[nodiscard]] Term only() const { return {*out_, out_->only_element(node_)}; }
  [[nodiscard]] Term extent(std::size_t axis) const;
  [[nodiscard]] Term count() const;

 private:
  Lowering* out_;
  NodePtr node_;
};
using Inputs = std::vector<Input>;

/// The element that a formula is asked for.
class ElementIndex {
 public:
  ElementIndex(Lowering& out, Index& index, std::size_t rank) : out_(&out), index_(&index), rank_(rank) {}

  [[nodiscard]] Term linear() const { return {*out_, index_->linear(*out_)}; }
  /// 0 beyond the rank.
  [[nodiscard]] Term axis(std::size_t axis) const;
  [[nodiscard]] std::vector<Term> axes() const;

 private:
  Lowering* out_;
  Index* index_;
  std::size_t rank_;
};

/// A lazy array. The formula runs later, so it captures by value, and gets all that is traced as inputs.
/// With more `work` than arithmetic, inputs are taken to be read many times.
[[nodiscard]] Array generate(DType type, Extents shape, const std::vector<Array>& inputs, int work,
                             Closure<Term(const ElementIndex&, const Inputs&)> formula);

/// Applies `f`, which takes a Term for each operand and captures by value, to the broadcast operands.
template <class F, class... Arrays>
[[nodiscard]] Array map_terms(DType type, int work, F f, const Arrays&... operands) {
  const auto emit = [f, type](ir::Builder& out, std::span<const Scalar> x) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return Term(f(Term(out, x[K])...)).in(out, type).scalar();
    }(std::index_sequence_for<Arrays...>{});
  };
  return map(type, {operands...}, emit, work);
}

/// A buffer or a local, as scalar code changes it.
class Memory {
 public:
  Memory(Lowering& out, Storage storage) : out_(&out), storage_(storage) {}
  /// A new local.
  Memory(DType type, const Term& count);

  [[nodiscard]] Term operator[](const Term& position) const;
  void set(const Term& position, const Term& value) const;
  /// Combines a real value into an element that other tasks may be updating too.
  void update(ir::Op combine, const Term& position, const Term& value) const;

 private:
  Lowering* out_;
  Storage storage_;
};
using Outputs = std::vector<Memory>;

struct Result {
  DType type;
  Extents shape;
  /// The one value that all elements have before the tasks run. Without it the tasks must write them all.
  std::optional<Array> initial{};
  /// Or an untraced result of earlier tasks, which nothing has read, for these tasks to complete.
  NodePtr started{};
};

/// Runs `count` independent tasks that write the results, and never read them: as one kernel, or as a loop
/// of the traced kernel if anything depends on that.
[[nodiscard]] std::vector<Array> run_tasks(
    const Extent& count, const std::vector<Array>& inputs, const std::vector<Result>& results,
    const std::function<void(const Term& task, const Inputs&, const Outputs&)>& body);

/// Whether its values depend on the element of a traced kernel.
[[nodiscard]] inline bool is_traced(const Array& a) { return a.node()->region != 0; }
/// Whether a device runs groups of threads beside the host, so that a launch and a wait are dear.
[[nodiscard]] bool is_offloaded(runtime::Context& device);
[[nodiscard]] inline Extents extents_of(const Array& a) { return a.node()->shape; }
[[nodiscard]] inline Extent length_of(const Array& a, std::size_t axis) {
  return extent_of(a.node()->shape, axis);
}
[[nodiscard]] inline Extent count_of(const Array& a) { return count_of(a.node()->shape); }
/// `shape` with another extent along one axis, which may lie beyond its rank.
[[nodiscard]] Extents resized(Extents shape, std::size_t axis, const Extent& extent);
/// All elements along one axis.
[[nodiscard]] Array laid_along(const Array& a, std::size_t axis);

/// One of the runs of elements along an axis, which are numbered in column-major order.
class Line {
 public:
  Line(const Input& array, const Extents& shape, std::size_t axis, const Term& number);
  [[nodiscard]] static Extent count(const Extents& shape, std::size_t axis);

  [[nodiscard]] const Term& length() const { return length_; }
  [[nodiscard]] Term operator[](const Term& k) const;
  /// The linear position of its element k, in the array or in one with another length along the axis.
  [[nodiscard]] Term position(const Term& k) const { return position(k, length_); }
  [[nodiscard]] Term position(const Term& k, const Term& length) const;

 private:
  Input array_;
  std::size_t axis_;
  Term length_;
  std::vector<Term> axes_;
  /// The extents before the axis multiplied, and its place among those and among the later ones.
  Term stride_;
  Term inner_;
  Term outer_;
};

}  // namespace weft::detail
