#include "matlab/arrayfun/repeats.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "array/experiment.h"
#include "array/trace.h"

namespace weft::matlab {
namespace {

constexpr std::size_t max_calls = 64;

constinit std::atomic<std::int64_t> traced = 0;

/// What a name meant in a function that the call was given, or that an earlier lookup found.
struct Lookup {
  /// Its place in the fingerprint's functions, followed by those found.
  std::size_t caller;
  std::string name;
  bool exists;
  /// Nothing for a builtin.
  std::optional<std::weak_ptr<const Function>> code;
};

struct Earlier {
  runtime::Key key;
  std::vector<std::weak_ptr<const void>> addresses;
  std::vector<Lookup> lookups;
  detail::Recording recording;
  std::vector<bool> characters;
};

using EarlierPtr = std::unique_ptr<const Earlier>;

/// The most recently used come first.
class Calls {
 public:
  static Calls& shared() {
    static auto& calls = *new Calls;  // may outlive the devices
    return calls;
  }

  /// Removes it too, so that a call which no longer serves is not tried twice.
  EarlierPtr take(const runtime::Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(calls_, key, &Earlier::key);
    if (found == calls_.end()) return nullptr;
    EarlierPtr call = std::move(*found);
    calls_.erase(found);
    return call;
  }

  void put(EarlierPtr call) {
    const std::scoped_lock lock(mutex_);
    calls_.push_front(std::move(call));
    if (calls_.size() > max_calls) calls_.pop_back();
  }

 private:
  std::mutex mutex_;
  std::list<EarlierPtr> calls_;
};

/// Files may have been edited, and the path changed.
bool still_hold(const std::vector<Lookup>& lookups, std::vector<FunctionPtr> functions) {
  for (const Lookup& lookup : lookups) {
    Callee now = functions[lookup.caller]->scope->resolve(lookup.name);
    const bool same = lookup.code ? now.code && now.code == lookup.code->lock() : !now.code;
    if (!same || now.exists != lookup.exists) return false;
    if (now.code) functions.push_back(std::move(now.code));
  }
  return true;
}

/// The callees, each after the lookup that found its caller. Nothing if a caller is unaccounted for.
std::optional<std::vector<Lookup>> lookups_of(Callees callees, std::vector<FunctionPtr> functions) {
  std::vector<Lookup> lookups;
  for (std::size_t caller = 0; caller < functions.size(); ++caller) {
    const Scope* scope = functions[caller]->scope.get();
    if (scope == nullptr) continue;
    for (auto entry = callees.lower_bound({scope, ""}); entry != callees.end() && entry->first.first == scope;
         entry = callees.erase(entry)) {
      const auto& [code, exists] = entry->second;
      lookups.push_back({caller, entry->first.second, exists, std::nullopt});
      if (!code) continue;
      lookups.back().code = code;
      functions.push_back(code);
    }
  }
  return callees.empty() ? std::optional(std::move(lookups)) : std::nullopt;
}

}  // namespace

Repeat::Repeat(const Value& function, std::span<const Value> args, int nargout, bool uniform,
               bool from_host) {
  // An audit changes what is traced, and MATLAB code that is running has variables that no fingerprint
  // covers.
  if (detail::Experiment::current() != nullptr || !from_host) return;
  const detail::SourceLocation site = detail::Operation::current().site;
  print_.add(site.file);
  print_.add(site.line);
  print_.add(&detail::default_device());
  print_.add(detail::fast_math());
  print_.add(nargout);
  print_.add(uniform);
  print_.add(function);
  for (const Value& arg : args) print_.add(arg);
  key_ = print_.key();
}

std::optional<Mapped> Repeat::run() {
  EarlierPtr call = key_ ? Calls::shared().take(*key_) : nullptr;
  if (call && still_hold(call->lookups, print_.functions)) {
    const detail::Operation operation("arrayfun", {});
    if (std::optional<std::vector<Array>> arrays = call->recording.run(print_.buffers)) {
      Mapped mapped{std::move(*arrays), call->characters};
      Calls::shared().put(std::move(call));
      return mapped;
    }
  }
  ++traced;
  if (key_) recording_.emplace(print_.buffers);
  return std::nullopt;
}

void Repeat::remember(const Callees& callees, const Mapped& mapped) {
  if (!key_ || !recording_ || !recording_->is_kept()) return;
  std::optional<std::vector<Lookup>> lookups = lookups_of(callees, print_.functions);
  if (!lookups) return;
  Calls::shared().put(std::make_unique<const Earlier>(Earlier{
      *key_, std::move(print_.addresses), std::move(*lookups), std::move(*recording_), mapped.characters}));
}

std::int64_t traced_calls() { return traced; }

}  // namespace weft::matlab
