#include "array/slot.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <thread>
#include <utility>

#include "support/thread_context.h"

namespace weft::detail {
namespace {

/// Guards the slots whose addresses hash to it.
struct alignas(64) Stripe {
  std::atomic<bool> locked = false;
};

constexpr unsigned stripe_bits = 8;
std::array<Stripe, 1U << stripe_bits> stripes;

/// A forked child has none of the threads that may have held these.
[[maybe_unused]] const int unlocks_in_child = pthread_atfork(nullptr, nullptr, [] {
  for (Stripe& stripe : stripes) stripe.locked = false;
});

/// Stands in a slot that is claimed. It owns nothing, and is never followed.
Node* marker() { return reinterpret_cast<Node*>(stripes.data()); }

/// The left operand and the result of this thread's latest operator. Weak pointers keep other nodes from
/// taking their addresses. They need a destructor, so they cannot be part of the ThreadContext.
struct Operands {
  std::weak_ptr<Node> before;
  std::weak_ptr<Node> after;

  ~Operands() { thread_context.slots = {.has_ended = true}; }
};
thread_local Operands operands;

class Lock {
 public:
  enum class Until : std::uint8_t { locked, unclaimed };

  Lock(const NodePtr& slot, Until until)
      : stripe(stripes[std::bit_cast<std::uintptr_t>(&slot) * 0x9e3779b97f4a7c15U >> (64 - stripe_bits)]) {
    constexpr int patience = 64;
    for (int attempt = 0;; attempt = std::min(attempt + 1, patience)) {
      if (!stripe.locked.exchange(true, std::memory_order_acquire)) {
        if (until == Until::locked || slot.get() != marker()) return;
        stripe.locked.store(false, std::memory_order_release);
      }
      attempt < patience ? std::this_thread::yield()
                         : std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { stripe.locked.store(false, std::memory_order_release); }

  Stripe& stripe;
};

}  // namespace

Contents load(const NodePtr& slot, const std::shared_ptr<Source>& source) {
  const Lock lock(slot, Lock::Until::unclaimed);
  SlotHistory& history = thread_context.slots;
  history.read_slot = &slot;
  history.read_node = slot.get();
  return {slot, source};
}

NodePtr load_node(const NodePtr& slot) {
  SlotHistory& history = thread_context.slots;
  const Lock lock(slot, Lock::Until::unclaimed);
  history.read_slot = &slot;
  history.read_node = slot.get();
  return slot;
}

Claim::Claim(NodePtr& slot) : slot_(&slot) {
  const Lock lock(slot, Lock::Until::unclaimed);
  node = std::exchange(slot, NodePtr(NodePtr(), marker()));
  SlotHistory& history = thread_context.slots;
  is_updated_ = history.updated_slot == &slot;
  if (is_updated_) history.updated_slot = nullptr;
}

Claim::~Claim() {
  const Lock lock(*slot_, Lock::Until::locked);
  *slot_ = std::move(node);
}

void Claim::replace(NodePtr value) {
  if (is_updated_ && operands.after.lock() == value && operands.before.lock() != node) reject_lost_update();
  node = std::move(value);
}

void forget(const NodePtr& slot) {
  SlotHistory& history = thread_context.slots;
  if (history.read_slot == &slot) history.read_node = nullptr;
  if (history.updated_slot == &slot) history.updated_slot = nullptr;
}

Update::Update(const NodePtr& left) : left_(&left) {
  const SlotHistory& history = thread_context.slots;
  if (history.read_node == left.get() && !history.has_ended) slot_ = history.read_slot;
}

Array Update::giving(Array result) const {
  thread_context.slots.updated_slot = slot_;
  if (slot_ == nullptr) return result;
  operands.before = *left_;
  operands.after = result.node();
  return result;
}

void reject_lost_update() {
  const Operation operation("assignment", {});
  reject(Code::invalid_argument,
         "another thread changed these elements between this thread's reading and writing them; give each "
         "thread elements of its own, or hold a mutex around the update");
}

}  // namespace weft::detail
