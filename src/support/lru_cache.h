// A bounded map that drops its least recently used entries.
#pragma once
#include <cstddef>
#include <limits>
#include <list>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace weft {

/// It limits both the number of entries and the sum of their weights, but always keeps the newest entry.
/// Keys need `<`. It takes no lock, so callers that share one must.
template <class Key, class Value>
class LruCache {
 public:
  explicit LruCache(std::size_t max_entries, std::size_t max_weight = std::numeric_limits<std::size_t>::max())
      : max_entries_(max_entries), max_weight_(max_weight) {}
  LruCache(const LruCache&) = delete;
  LruCache& operator=(const LruCache&) = delete;
  ~LruCache() = default;

  /// Marks the entry as just used, or returns null. The pointer is valid until the entry is removed.
  [[nodiscard]] Value* find(const Key& key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->value;
  }

  /// Removes an entry, and returns its value.
  std::optional<Value> take(const Key& key) {
    const auto found = index_.find(key);
    return found != index_.end() ? std::optional<Value>(remove(found->second)) : std::nullopt;
  }

  /// Adds or replaces an entry. Returns the values that had to go, so that the caller can destroy them after
  /// releasing its lock.
  std::vector<Value> insert(const Key& key, Value value, std::size_t weight = 0) {
    std::vector<Value> evicted;
    if (const auto found = index_.find(key); found != index_.end()) evicted.push_back(remove(found->second));
    while (!entries_.empty() && (entries_.size() >= max_entries_ || weight_ + weight > max_weight_)) {
      evicted.push_back(remove(std::prev(entries_.end())));
    }
    // The entry joins the list last, so a failed allocation leaves the list and the index in agreement.
    Entries added;
    added.push_back({key, std::move(value), weight});
    index_.emplace(key, added.begin());
    entries_.splice(entries_.begin(), added);
    weight_ += weight;
    return evicted;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    std::size_t weight;
  };
  using Entries = std::list<Entry>;

  Value remove(Entries::iterator entry) {
    Value value = std::move(entry->value);
    weight_ -= entry->weight;
    index_.erase(entry->key);
    entries_.erase(entry);
    return value;
  }

  std::size_t max_entries_;
  std::size_t max_weight_;
  std::size_t weight_ = 0;
  /// The most recently used comes first.
  Entries entries_;
  std::map<Key, typename Entries::iterator> index_;
};

}  // namespace weft
