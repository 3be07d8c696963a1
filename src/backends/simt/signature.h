// The arguments of a generated entry point. Each is a pointer or a u64, so both APIs pass them alike.
#pragma once
#include <compare>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "ir/kernel.h"

namespace weft::simt {

struct Slot {
  enum class Kind : std::uint8_t {
    /// The kernel's buffer `number`.
    buffer,
    /// The Record that a stopped element fills in.
    record,
    scratch,
    /// The values of Signature::spilled.
    spill,
    /// The number of the slice's first cell, and how many it has.
    first,
    count,
    capacity,
    /// The rest are the same for every slice, so they can be spilled. This is the kernel's param `number`.
    scalar,
    /// Of axis `number`: its extent in elements and in cells, and the Divisor of the latter.
    extent,
    cells,
    magic,
    shift,
  };
  Kind kind = Kind::buffer;
  std::uint64_t number = 0;

  friend auto operator<=>(const Slot&, const Slot&) = default;
};

/// Its name in generated code.
[[nodiscard]] std::string name_of(Slot slot);

/// For n below 2^63, n / d is mul_high(2 n, magic) >> shift. See Granlund and Montgomery, "Division by
/// invariant integers using multiplication" (1994), theorem 4.2.
struct Divisor {
  explicit Divisor(std::uint64_t d);
  std::uint64_t shift;
  std::uint64_t magic;
};

/// The layout that the generated function `stop` writes.
struct Record {
  static constexpr std::uint32_t nobody = 0xffffffff;
  /// The lowest place in the slice whose element stopped. OpenCL 1.2 has no wider atomics.
  std::uint32_t lowest = nobody;
  /// The rest is written only by a slice of one element, so there is no race for it.
  std::uint32_t outgrown = 0;
  std::uint64_t check = 0;
  /// If outgrown, the first is the count that did not fit.
  std::array<ir::Bits, 3> values{};
};

struct Signature {
  std::vector<Slot> passed;
  /// Those that do not fit among the arguments, and go through a buffer.
  std::vector<Slot> spilled;

  [[nodiscard]] bool has(Slot::Kind kind) const;
};

/// How many buffers fit beside the other slots that cannot be spilled.
constexpr std::int64_t room_for_buffers(std::int64_t argument_bytes) {
  return argument_bytes / 8 - static_cast<std::int64_t>(Slot::Kind::capacity);
}

/// `used` has no more buffers than that.
[[nodiscard]] Signature make_signature(const std::set<Slot>& used, std::int64_t argument_bytes);

/// The parameter list, the opening brace, and the statements that read the spilled slots.
/// If threads make each other's stores, no pointer to a result is `restrict`, which would let them pass a
/// barrier.
[[nodiscard]] std::string declare(const Signature& signature, const ir::Kernel& kernel, bool shares_stores);

}  // namespace weft::simt
