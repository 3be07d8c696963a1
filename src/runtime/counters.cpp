#include "runtime/counters.h"

#include <atomic>
#include <utility>

#include "platform/fork.h"
#include "weft/counters.h"

namespace weft {
namespace {

using runtime::Event;
using Counts = std::array<std::int64_t, 8>;

constinit std::array<std::atomic<std::int64_t>, Counts{}.size()> totals{};
constinit runtime::CountedBytes* newest = nullptr;

std::atomic<std::int64_t>& total(Event event) { return totals.at(static_cast<std::size_t>(event)); }

std::int64_t since(const Counts& start, Event event) {
  return total(event) - start.at(static_cast<std::size_t>(event));
}

}  // namespace

namespace runtime {

void count(Event event) { total(event).fetch_add(1, std::memory_order_relaxed); }

CountedBytes::CountedBytes(std::int64_t bytes) : bytes_(bytes) {
  const auto lock = platform::lock_state();
  start_ = total(Event::allocated_byte).fetch_add(bytes, std::memory_order_relaxed);
  older_ = std::exchange(newest, this);
  if (older_ != nullptr) older_->newer_ = this;
}

CountedBytes::~CountedBytes() {
  const auto lock = platform::lock_state();
  (newer_ != nullptr ? newer_->older_ : newest) = older_;
  if (older_ != nullptr) older_->newer_ = newer_;
}

std::int64_t CountedBytes::gone_since(std::int64_t start) {
  const auto lock = platform::lock_state();
  std::int64_t gone = total(Event::allocated_byte) - start;
  for (const CountedBytes* living = newest; living != nullptr && living->start_ >= start;
       living = living->older_) {
    gone -= living->bytes_;
  }
  return gone;
}

}  // namespace runtime

namespace experimental {

Counters::Counters() {
  for (std::size_t k = 0; k < start_.size(); ++k) start_.at(k) = totals.at(k);
}

std::int64_t Counters::launches() const { return since(start_, Event::launch); }
std::int64_t Counters::compilations() const { return since(start_, Event::compilation); }
std::int64_t Counters::disk_hits() const { return since(start_, Event::disk_hit); }
std::int64_t Counters::repacks() const { return since(start_, Event::repack); }
std::int64_t Counters::downloads() const { return since(start_, Event::download); }
std::int64_t Counters::allocated_bytes() const { return since(start_, Event::allocated_byte); }

std::int64_t Counters::temporary_bytes() const {
  return runtime::CountedBytes::gone_since(start_.at(static_cast<std::size_t>(Event::allocated_byte)));
}

}  // namespace experimental
}  // namespace weft
