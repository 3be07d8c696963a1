#include "array/node.h"

#include <thread>
#include <utility>

#include "array/retention.h"
#include "array/reuse.h"
#include "array/trace.h"
#include "platform/fork.h"
#include "support/recycling.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

/// The runtime's lock guards this list and every node's state, so a fork never leaves them locked.
Node* newest = nullptr;
unsigned stored_nodes = 0;

}  // namespace

Node::Node(Form node_form, DType element_type, Extents extents)
    : form(node_form), type(element_type), shape(std::move(extents)) {}

Node::~Node() {
  if (!listed_ && usage.on_trial == 0) return;
  const auto lock = platform::lock_state();
  if (listed_) unlist();
  if (usage.on_trial != 0) forget_reuse(usage.on_trial);
}

void Node::unlist() {
  (newer_ != nullptr ? newer_->older_ : newest) = older_;
  if (older_ != nullptr) older_->newer_ = newer_;
  older_ = newer_ = nullptr;
  listed_ = false;
}

Node::State Node::state() const {
  if (form != Form::array) return {};
  auto lock = platform::lock_state();
  while (usage.writer != nullptr && usage.writer != &thread_context) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  usage.on_trial = 0;
  return state_;
}

void Node::set_state(State state) {
  // The old state dies with the argument, after the lock is released, since its inputs may take the lock.
  const auto lock = platform::lock_state();
  swap_locked_state(state);
}

void Node::swap_locked_state(State& state) {
  std::swap(state_, state);
  if (listed_) unlist();
  if (state_.buffer) usage.sources = std::uint64_t{1} << (stored_nodes++ % 64);
  if (region != 0 || state_.buffer) return;
  older_ = std::exchange(newest, this);
  if (older_ != nullptr) older_->newer_ = this;
  listed_ = true;
}

Node* Node::newest_pending() { return newest; }

std::vector<std::weak_ptr<Node>> Node::pending(const runtime::Context& device, std::size_t limit) {
  std::vector<std::weak_ptr<Node>> nodes;
  const auto lock = platform::lock_state();
  for (Node* node = newest; node != nullptr && nodes.size() < limit; node = node->older_) {
    if (node->device == &device) nodes.push_back(node->weak_from_this());
  }
  return nodes;
}

double bytes_of(const Node& node) {
  auto bytes = static_cast<double>(size_of(node.type));
  for (const Extent& extent : node.shape) bytes *= static_cast<double>(extent.known());
  return bytes;
}

Literal read_literal(DType type, const void* element) {
  return {.re = ir::read_bits(element, 0, part_type(type)),
          .im = is_complex(type) ? ir::read_bits(element, 1, part_type(type)) : 0};
}

void write_literal(DType type, const Literal& literal, void* element) {
  ir::write_bits(element, 0, part_type(type), literal.re);
  if (is_complex(type)) ir::write_bits(element, 1, part_type(type), literal.im);
}

NodePtr literal_node(DType type, Literal literal) {
  auto node = make_recycled<Node>(Node::Form::literal, type, Extents{});
  node->literal = literal;
  return node;
}

NodePtr host_scalar(DType type, const void* value) { return literal_node(type, read_literal(type, value)); }

Array make_literal(DType type, Literal literal, Extents shape, runtime::Context* device) {
  auto node = make_recycled<Node>(Node::Form::literal, type, std::move(shape));
  node->literal = literal;
  node->device = device;
  return Array(std::move(node));
}

Array constant(double value, DType type) {
  if (type == boolean) {
    // Each check of a front end's makes several. They are never destroyed, since arrays may be used during
    // exit.
    static const auto& truths =
        *new std::array{literal_node(boolean, {.re = 0, .origin = Literal::Origin::fixed}),
                        literal_node(boolean, {.re = 1, .origin = Literal::Origin::fixed})};
    return Array(truths[ir::convert(ir::to_bits(value), f64, boolean)]);
  }
  return make_literal(
      type, {.re = ir::convert(ir::to_bits(value), f64, part_type(type)), .origin = Literal::Origin::fixed});
}

Array make_value(DType type, Scalar value, Extents shape) {
  auto node = make_recycled<Node>(Node::Form::value, type, std::move(shape));
  node->value = value;
  node->device = &Trace::current()->device();
  node->region = current_region();
  return Array(std::move(node));
}

NodePtr stored_node(DType type, Extents shape, runtime::BufferPtr buffer) {
  auto node = make_recycled<Node>(Node::Form::array, type, std::move(shape));
  node->device = &buffer->context();
  node->set_state({nullptr, std::move(buffer)});
  return node;
}

Array make_stored(DType type, Extents shape, runtime::BufferPtr buffer) {
  return Array(stored_node(type, std::move(shape), std::move(buffer)));
}

runtime::BufferPtr allocate(runtime::Context& device, DType type, const Extents& shape) {
  check_limits(shape);
  const std::int64_t bytes = count_of(shape).known() * static_cast<std::int64_t>(size_of(type));
  store_due_retainers(bytes);
  return std::make_shared<runtime::Buffer>(device, static_cast<std::size_t>(bytes));
}

}  // namespace weft::detail
