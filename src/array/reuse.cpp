#include "array/reuse.h"

#include <bit>
#include <unordered_set>

namespace weft::detail {
namespace {

/// A program with more than this starts afresh, and learns again those that it still uses.
constexpr std::size_t max_predictions = 1 << 14;

std::unordered_set<Chance>& predictions() {
  // Never destroyed: global arrays die during exit.
  static auto* const learnt = new std::unordered_set<Chance>;
  return *learnt;
}

/// This runs for every operation, and a collision costs only a store, so it is one multiplication.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  return std::rotl((hash ^ word) * 0x9e3779b97f4a7c15U, 32);
}

std::uint64_t hash_of(const Identity& identity) {
  return mix(mix(0, std::bit_cast<std::uintptr_t>(identity.type)), identity.captures);
}

}  // namespace

void describe_ancestry(Node& node, const Expression& expression) {
  const std::uint64_t own = mix(hash_of(expression.formula.identity()),
                                std::uint64_t{expression.site.line} << 8U | static_cast<unsigned>(node.type));
  std::uint64_t parents = own;
  std::uint64_t grandparents = own;
  for (const NodePtr& input : expression.inputs) {
    parents = mix(parents, input->usage.ancestry[0]);
    grandparents = mix(grandparents, input->usage.ancestry[1]);
    node.usage.sources |= input->usage.sources;
  }
  node.usage.ancestry = {static_cast<std::uint32_t>(own), static_cast<std::uint32_t>(parents),
                         static_cast<std::uint32_t>(grandparents)};
}

std::uint64_t occasion_of(const Identity& kernel, const Node& node) {
  return mix(hash_of(kernel), node.usage.ancestry.back());
}

Chance chance_of(const Node& node, std::uint64_t occasion) {
  return mix(occasion, node.usage.ancestry.back()) | 1U;
}

bool predicts_reuse(Chance chance) { return predictions().contains(chance); }

void learn_reuse(Chance chance) {
  if (chance == 0) return;
  if (predictions().size() == max_predictions) predictions().clear();
  predictions().insert(chance);
}

void forget_reuse(Chance chance) { predictions().erase(chance); }

}  // namespace weft::detail
