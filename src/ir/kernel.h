// The kernel IR: a structured program, stored flat, that runs once for every element of a domain.
#pragma once
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "ir/op.h"

namespace weft::ir {

/// The position of the instruction that defines a value, a variable, a local or a region.
using Value = std::uint32_t;
inline constexpr Value no_value = std::numeric_limits<Value>::max();

struct Inst {
  Op op = Op::constant;
  /// Of the result, or of what a variable, local, store or atomic holds. bool where it has no meaning.
  DType type = boolean;
  /// For reduce and atomic.
  Op combine = Op::add;
  /// May be contracted or reassociated.
  bool fast = false;
  /// The source line that asked for it, as a number that the front end can look up. Not part of any key.
  std::uint32_t site = 0;
  /// Unused ones, which come last, are no_value.
  std::array<Value, 4> args{no_value, no_value, no_value, no_value};
  std::uint64_t imm = 0;

  [[nodiscard]] int arity() const {
    int count = 0;
    for (const Value arg : args) count += arg != no_value ? 1 : 0;
    return count;
  }
};

/// A scalar argument, and what the compiler may assume about it.
struct Param {
  DType type = i64;
  /// Whether a first compilation may bake in its value, if that is a whole number.
  bool bakeable = true;
  /// It is a whole number from `low` to `high`, and not -0.
  bool bounded = false;
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// No array has more elements, which leaves index arithmetic room to spare.
inline constexpr std::int64_t max_elements = std::int64_t{1} << 48;

/// Two buffers of a kernel never overlap, unless neither is written.
struct BufferParam {
  DType type = f64;
  bool written = false;
  /// False for foreign memory: not a byte outside it may be read, and it is aligned only to `type`.
  bool padded = true;
};

struct Kernel {
  std::vector<Inst> insts;
  /// The extent of each axis: an i64 outside every region, computed from constants and params by exact
  /// scalar operations. Elements are numbered with axis 0 fastest, and run in any order. Rank 0 has one.
  std::vector<Value> domain;
  /// no_value, or an i64 like the extents: so many positions at the start of the domain hold no element, and
  /// are left out of the elements' numbers. A pass that pads the domain sets it, and guards the padding.
  Value padding = no_value;
  /// Passes may append params and buffers, but never renumber them.
  std::vector<Param> params;
  std::vector<BufferParam> buffers;

  [[nodiscard]] const Inst& operator[](Value value) const { return insts[value]; }
  [[nodiscard]] Value size() const { return static_cast<Value>(insts.size()); }
  /// The else_, end or yield that closes a region.
  [[nodiscard]] Value closer(Value opener) const { return static_cast<Value>(insts[opener].imm); }
  /// The value of an i64 constant.
  [[nodiscard]] std::optional<std::int64_t> known(Value value) const {
    if (insts[value].op != Op::constant || insts[value].type != i64) return std::nullopt;
    return from_bits<std::int64_t>(insts[value].imm);
  }
  /// What the host computes for a launch: the extents, and then the padding if there is any.
  [[nodiscard]] std::vector<Value> launch_values() const {
    std::vector<Value> values = domain;
    if (padding != no_value) values.push_back(padding);
    return values;
  }
};

/// Readable text, one instruction a line.
[[nodiscard]] std::string to_string(const Kernel& kernel);

/// Throws Code::internal, with the kernel's text, if a rule of op.h on types, operands or scopes is broken.
void verify(const Kernel& kernel);

}  // namespace weft::ir
