#include "backends/simt/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "backends/simt/expression.h"
#include "support/error.h"

namespace weft::simt {
namespace {

std::string type_of(Slot slot, const ir::Kernel& kernel, bool shares_stores) {
  switch (slot.kind) {
    case Slot::Kind::buffer: {
      const ir::BufferParam& buffer = kernel.buffers[slot.number];
      return fmt::format("GLOBAL {}{}*{}", buffer.written ? "" : "const ", stored_type(buffer.type),
                         buffer.written && shares_stores ? "" : " RESTRICT");
    }
    case Slot::Kind::record: return "GLOBAL u64*";
    case Slot::Kind::scratch: return "GLOBAL u8* RESTRICT";
    case Slot::Kind::spill: return "GLOBAL const u64* RESTRICT";
    default: return "const u64";
  }
}

}  // namespace

std::string name_of(Slot slot) {
  static constexpr auto names =
      std::to_array<std::string_view>({"buffer{}", "record", "scratch", "spill", "first", "count", "capacity",
                                       "scalar{}", "extent{}", "cells{}", "magic{}", "shift{}"});
  return fmt::format(fmt::runtime(names.at(static_cast<std::size_t>(slot.kind))), slot.number);
}

Divisor::Divisor(std::uint64_t d)
    : shift(std::bit_width(d - 1)),
      magic(static_cast<std::uint64_t>(((__uint128_t{1} << (63 + shift)) + d - 1) / d)) {}

bool Signature::has(Slot::Kind kind) const { return std::ranges::count(passed, kind, &Slot::kind) != 0; }

Signature make_signature(const std::set<Slot>& used, std::int64_t argument_bytes) {
  Signature signature{.passed = {used.begin(), used.end()}, .spilled = {}};
  std::vector<Slot>& passed = signature.passed;
  const std::int64_t room = argument_bytes / 8;
  if (std::ssize(passed) <= room) return signature;

  while (std::ssize(passed) >= room && passed.back().kind >= Slot::Kind::scalar) {
    signature.spilled.push_back(passed.back());
    passed.pop_back();
  }
  passed.push_back({Slot::Kind::spill});
  ensure(std::ssize(passed) <= room, "a kernel has more buffers than its device can pass");
  return signature;
}

std::string declare(const Signature& signature, const ir::Kernel& kernel, bool shares_stores) {
  std::vector<std::string> parameters;
  parameters.reserve(signature.passed.size());
  for (const Slot slot : signature.passed)
    parameters.push_back(type_of(slot, kernel, shares_stores) + " " + name_of(slot));
  std::string text = fmt::format("(\n    {}) {{\n", fmt::join(parameters, ",\n    "));
  for (std::size_t k = 0; k < signature.spilled.size(); ++k) {
    text += fmt::format("  const u64 {} = spill[{}];\n", name_of(signature.spilled[k]), k);
  }
  return text;
}

}  // namespace weft::simt
