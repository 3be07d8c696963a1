// Predicts which lazy arrays will be needed again, from what became of their like before.
//
//   for t = 1:n
//     r = r - alpha * q;
//     rho = r' * r;
//
// The kernel of `r' * r` computes r, and could store it. Whether that pays depends on statements that have
// not run yet. That a variable holds r says little: most named values are never used again, and in C++ and R
// even temporaries linger. So the kernel passes up its chance, and r remembers that. When the next turn needs
// r, the chance is learnt, and from then on it is taken. If an array that was stored on a prediction dies
// unread, the prediction is dropped.
//
// A chance is a hash of the operations that made the array, and of those that the kernel was launched for. It
// does not depend on sizes, values or what was stored, so it recurs in each turn of a loop. Predictions
// change only speed. The places where expressions are cut (cuts.h) are kept as predictions too. All these
// functions need platform::lock_state.
#pragma once
#include <cstdint>

#include "array/node.h"

namespace weft::detail {

using Chance = std::uint64_t;

/// Sets the ancestry and sources of a new node.
void describe_ancestry(Node& node, const Expression& expression);
/// Stands for a kind of kernel that is launched for this node.
[[nodiscard]] std::uint64_t occasion_of(const Identity& kernel, const Node& node);
/// The chance to store a node on an occasion. It is never 0.
[[nodiscard]] Chance chance_of(const Node& node, std::uint64_t occasion);

[[nodiscard]] bool predicts_reuse(Chance chance);
/// Ignores 0.
void learn_reuse(Chance chance);
void forget_reuse(Chance chance);

}  // namespace weft::detail
