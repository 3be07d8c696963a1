// The half of the random program generator that makes expressions. random_program.cpp adds statements.
#pragma once
#include <map>
#include <random>

#include "ir/builder.h"
#include "support/program.h"

namespace weft::test {

/// Random draws must not be sibling arguments of a call, whose order the compiler chooses.
class RandomValues {
 protected:
  using Value = ir::Value;
  using Op = ir::Op;

  /// An i64 whose bounds the generator knows, so that it can index a buffer or count a loop.
  struct Small {
    Value value;
    std::int64_t low;
    std::int64_t high;
  };
  /// What is visible where the next instruction goes.
  struct Scope {
    std::vector<Value> values;
    std::vector<Small> smalls;
    /// Floats that are likely to be whole.
    std::vector<Value> wholes;
  };

  RandomValues(std::uint64_t seed, bool math_functions);

  /// Both ends are included. The standard's distributions differ between libraries.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  /// Prefers the latest, so that values feed each other.
  template <class T>
  T recent(const std::vector<T>& items) {
    const std::int64_t last = std::ssize(items) - 1;
    return items[between(chance(60) ? std::max<std::int64_t>(last - 2, 0) : 0, last)];
  }

  DType any_type();
  ir::Bits any_bits(DType type);
  /// A constant or a param, which may be baked or bounded.
  Value host_number(DType type, ir::Bits bits);
  Value host_integer(std::int64_t number) { return host_number(i64, ir::to_bits(number)); }
  Value value(DType type);
  Value condition();
  Value keep(Value value);
  Small keep(Small small);
  /// Some integer, brought into [0, size) for a positive size.
  Value position_below(Value size);
  /// The value, or 1 in place of a NaN, whose sign and payload differ between devices.
  Value without_nan(Value x);

  void add_scalar_op();
  void add_small();
  void add_whole();
  void add_load();
  /// Loads at an index that lies in [0, size).
  void load_at(Value index, std::int64_t size);
  std::uint32_t new_buffer(DType type, bool written);

  ir::Builder b_;
  Scope scope_;
  Program program_;
  std::vector<std::int64_t> buffer_sizes_;

 private:
  Small divide(Small x);
  Small combine_smalls(Small x, Small y);

  std::mt19937_64 random_;
  bool math_functions_;
  int edge_percent_;
  std::vector<DType> types_;
  std::map<DType, std::uint32_t> inputs_;
};

}  // namespace weft::test
