// The expression half of simplify. folder.cpp shares and folds, fold_integers.cpp keeps affine forms,
// fold_selects.cpp simplifies choices, fold_comparisons.cpp decides comparisons, and infer_integers.cpp finds
// the integers behind floats.
#pragma once
#include <optional>
#include <unordered_map>

#include "analysis/constraints.h"
#include "passes/rewriter.h"

namespace weft::passes {

/// Appends instructions to a kernel, each in its simplest form, and keeps what is known about their values.
class Folder {
 public:
  explicit Folder(ir::Builder& out)
      : out_(out), constraints_(out.kernel, ranges_, [this](Value value) { return exact_form_of(value); }) {}

  /// Appends an instruction as it is.
  Value append(Inst inst);
  /// A value equal to a scalar operation, a leaf, or a load from a buffer that is not written.
  Value fold(Inst inst);
  Value op(Op op, Value a, Value b = no_value, Value c = no_value);
  Value cast(Value value, DType type);
  Value constant(DType type, Bits bits);
  Value integer(std::int64_t number) { return constant(i64, ir::to_bits(number)); }
  /// A constant if the value can only be one thing here, else the value.
  Value resolve(Value value);
  /// An i64 rewritten as a sum with the terms that change least often first and the constant last, so
  /// that neighbouring addresses share all but their last addition.
  Value canonical(Value value);

  /// Notes what holds from here to the end of the innermost region.
  void assume(Value condition, bool truth) { constraints_.assume(condition, truth); }
  /// The condition's value, if it is certain here.
  [[nodiscard]] std::optional<bool> truth_of(Value condition) const;
  [[nodiscard]] Range range(Value value) const { return ranges_[value]; }
  /// Notes bounds that hold wherever the value is visible.
  void narrow(Value value, Range range);

  /// An i64 that equals a value of any type, or no_value. It loses the sign of -0, so it stands in for the
  /// value only where that sign cannot matter; whichever of the two ends up unused is dead code.
  Value integer_of(Value value);
  void set_integer(Value value, Value equal);

  /// The opener of the innermost region, or no_value.
  [[nodiscard]] Value region() const {
    return out_.open_regions().empty() ? no_value : out_.open_regions().back();
  }
  [[nodiscard]] bool is_open(Value opener) const {
    return opener == no_value || out_.kernel[opener].imm == 0;
  }

 private:
  struct Facts {
    Value region = no_value;
    /// How often it changes: never, along an outer axis, along axis 0, and then with each nested region.
    std::size_t rank = 0;
    Value integer = no_value;
    /// For an i64 that is not an atom.
    std::optional<Affine> form{};
  };
  using Signature = std::array<std::uint64_t, 4>;
  struct SignatureHash {
    std::size_t operator()(const Signature& signature) const noexcept;
  };

  /// A copy, since appending moves the instructions.
  [[nodiscard]] Inst at(Value value) const { return out_.kernel[value]; }
  [[nodiscard]] Inst make(Op op, DType type, Value a, Value b = no_value, Value c = no_value) const;
  [[nodiscard]] bool is_constant(Value value) const { return at(value).op == Op::constant; }
  /// Whether the value is a constant with exactly the bits of this number.
  [[nodiscard]] bool is_number(Value value, double number) const;
  Value truth(bool value) { return constant(boolean, ir::to_bits(value)); }
  /// An equal instruction that is visible, or else this one, appended.
  Value share(const Inst& inst);

  // Each gives no_value if it knows nothing simpler.
  Value fold_constants(const Inst& inst);
  Value fold_logic(const Inst& inst);
  Value fold_select(const Inst& inst);
  Value fold_into_select(const Inst& inst);
  [[nodiscard]] bool selects_constants(Value value, int depth) const;
  Value fold_clamp(Value condition, Value a, Value b);
  Value factor_select(Value condition, Value a, Value b);
  Value fold_cast(const Inst& inst);
  Value fold_float(const Inst& inst);
  Value fold_comparison(const Inst& inst);
  Value fold_integer(const Inst& inst);
  Value fold_sum(const Inst& inst);
  Value fold_division(const Inst& inst);
  Value fold_whole(const Inst& inst);

  [[nodiscard]] Affine form_of(Value value) const;
  /// A form that equals the value without wrapping.
  [[nodiscard]] Affine exact_form_of(Value value) const;
  std::optional<Affine> product(Value a, Value b);
  Affine with_remainders(Affine sum);
  Value materialise(const Affine& sum);
  Value share_sum(const Inst& inst, Affine sum);

  [[nodiscard]] bool is_not_negative(const Affine& sum) const {
    return constraints_.proves_not_negative(sum);
  }
  /// Whether a + gap <= b is certain.
  [[nodiscard]] bool is_below(Value a, Value b, std::int64_t gap) const;
  [[nodiscard]] std::optional<bool> decide(Op comparison, Value a, Value b) const;

  [[nodiscard]] bool may_be_minus_zero(Value value, int depth = 4) const;
  Value fold_cancelling(const Inst& inst);
  Value fold_known_quotient(const Inst& inst);
  void find_integer(Value value);
  Value integer_arithmetic(const Inst& inst);
  Value exact_quotient(Value a, Value n);
  Value integer_quotient(Op rounding, Value quotient);

  ir::Builder& out_;
  std::vector<Range> ranges_;
  Constraints constraints_;
  std::vector<Facts> facts_;
  std::unordered_map<Signature, Value, SignatureHash> shared_;
};

}  // namespace weft::passes
