#include "array/replay.h"

#include <bit>

#include "platform/fork.h"
#include "support/log.h"
#include "support/lru_cache.h"

namespace weft::detail {
namespace {

constexpr std::size_t max_replays = 2048;
constexpr std::size_t max_instructions = std::size_t{1} << 19;

using Replays = LruCache<runtime::Key, std::shared_ptr<const Replay>>;

/// Guarded by platform::lock_state, as is `hits`.
Replays& replays() {
  // Never destroyed: global arrays may be evaluated during exit.
  static auto* const cache = new Replays(max_replays, max_instructions);
  return *cache;
}

std::int64_t hits = 0;
constinit std::atomic<bool> verifying = false;

/// The position of an item, which is added if it is new.
template <class Items, class Item>
std::uint64_t intern(Items& items, const Item& item) {
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (items[k] == item) return k;
  }
  items.push_back(item);
  return items.size() - 1;
}

template <class Items, class Item>
std::optional<std::uint32_t> position_of(const Items& items, const Item& item) {
  const auto* const found = std::ranges::find(items, item);
  return found != items.end() ? std::optional(static_cast<std::uint32_t>(found - items.begin()))
                              : std::nullopt;
}

/// Up to eight small fields as one word.
template <class... Fields>
std::uint64_t pack(Fields... fields) {
  std::uint64_t word = 0;
  ((word = word << 8U | static_cast<std::uint8_t>(fields)), ...);
  return word;
}

}  // namespace

void Signature::add(const Identity& identity) {
  is_complete_ = is_complete_ && identity.type != nullptr;
  add(std::bit_cast<std::uintptr_t>(identity.type));
  add(identity.captures);
}

void Signature::add(const Extent& number) {
  // A constant has a place too, since a formula may pass it as an argument, or compare it with another size.
  add(intern(sizes_, number.known()) << 1U | (number.is_fixed() ? 1U : 0U));
  if (number.is_fixed()) add(ir::to_bits(number.known()));
}

void Signature::add(std::span<const Extent> numbers) {
  add(numbers.size());
  for (const Extent& number : numbers) add(number);
}

void Signature::add(const runtime::BufferPtr& buffer) { add(intern(buffers_, buffer)); }

void Signature::add(const Graph& graph) {
  add(graph.vertices().size());
  const Extents* last_shape = nullptr;
  for (const Graph::Vertex& vertex : graph.vertices()) {
    const Node& node = **vertex.node;
    const Expression* const lazy = vertex.expression;
    const Literal& literal = node.literal;
    if (node.form == Node::Form::literal) {
      add(pack(node.shape.size(), literal.origin, node.type, 0));
      const bool is_constant = literal.origin == Literal::Origin::fixed;
      for (int k = 0; k < (is_complex(node.type) ? 2 : 1); ++k) {
        const ir::Bits part = k == 0 ? literal.re : literal.im;
        is_constant ? add(part) : parts_.push_back(part);
        if (!is_constant) literals_.push_back(&node);
      }
      for (const Extent& extent : node.shape) add(extent.is_fixed() ? 1U : 0U);
      continue;
    }
    // Most nodes have their neighbour's shape.
    const bool repeats = last_shape != nullptr &&
                         std::ranges::equal(*last_shape, node.shape, [](const Extent& a, const Extent& b) {
                           return a.is(b.known()) && a.is_fixed() == b.is_fixed();
                         });
    add(lazy != nullptr ? lazy->inputs.size() << 40U | pack(lazy->fast, lazy->linear, repeats, node.type, 1)
                        : pack(repeats, node.type, 2));
    if (!repeats) add(node.shape);
    last_shape = &node.shape;
    if (lazy == nullptr) {
      add(vertex.buffer());
      continue;
    }
    add(lazy->formula.identity());
    add(lazy->numbers);
    for (const NodePtr& input : lazy->inputs) add(Graph::number_of(input));
  }
}

std::shared_ptr<const Replay> Signature::find() {
  if (!is_complete_) return nullptr;
  key_ = runtime::key_of(
      std::string_view(reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof words_[0]));
  const std::shared_ptr<const Replay>* const found = replays().find(key_);
  if (found == nullptr) return nullptr;
  ++hits;
  return *found;
}

runtime::Inputs Signature::inputs_for(const Replay& replay) const {
  runtime::Inputs inputs{.scalars = {}, .buffers = {}, .key = replay.key};
  inputs.scalars.reserve(replay.params.size());
  inputs.buffers.reserve(replay.buffers.size());
  for (const auto& [is_literal, position] : replay.params)
    inputs.scalars.push_back(is_literal ? parts_[position] : ir::to_bits(sizes_[position]));
  for (const std::uint32_t position : replay.buffers) inputs.buffers.push_back(buffers_[position]);
  return inputs;
}

std::optional<Replay> Signature::trace_arguments(const Lowering& built) const {
  const runtime::Inputs& inputs = built.inputs();
  Replay replay{
      built.kernel, runtime::key_of(built.kernel), std::vector<Replay::Place>(inputs.scalars.size()), {}};
  for (const auto& [node, param] : built.literals()) {
    const auto position = position_of(literals_, node.get());
    if (!position) return std::nullopt;
    replay.params[param] = {true, *position};
    if (is_complex(node->type)) replay.params[param + 1] = {true, *position + 1};
  }
  for (std::size_t param = 0; param < replay.params.size(); ++param) {
    if (replay.params[param].is_literal) continue;
    const auto position = position_of(sizes_, ir::from_bits<std::int64_t>(inputs.scalars[param]));
    if (!position) return std::nullopt;
    replay.params[param].position = *position;
  }
  for (const runtime::BufferPtr& buffer : inputs.buffers) {
    const auto position = position_of(buffers_, buffer);
    if (!position) return std::nullopt;
    replay.buffers.push_back(*position);
  }
  return replay;
}

void Signature::record(const Lowering& built) const {
  std::optional<Replay> replay = is_complete_ ? trace_arguments(built) : std::nullopt;
  if (!replay) return log_line("replay", "a launch cannot be replayed");
  auto kept = std::make_shared<const Replay>(*std::move(replay));
  const auto lock = platform::lock_state();
  replays().insert(key_, std::move(kept), built.kernel.size());
}

void verify_every_replay(bool on) { verifying = on; }

bool verifies_replays() {
  static const bool logged = logging("replay");
  return verifying || logged;
}

void verify_replay(const Replay& replay, const runtime::Inputs& inputs, const Lowering& built) {
  if (runtime::key_of(built.kernel) == replay.key && inputs.scalars == built.inputs().scalars &&
      inputs.buffers == built.inputs().buffers)
    return;
  fail(Code::internal, "a replayed launch differs from its IR, which is {}", to_string(built.kernel));
}

std::int64_t replayed_launches() {
  const auto lock = platform::lock_state();
  return hits;
}

}  // namespace weft::detail
