#include "matlab/arrayfun/cached_call.h"

#include "matlab/arrayfun/fingerprint.h"

namespace weft::matlab {
namespace {

/// What a name meant in a function that the call was given, or that an earlier lookup found.
struct Lookup {
  /// Its place in the fingerprint's functions, followed by those found.
  std::size_t caller;
  std::string name;
  bool exists;
  /// Nothing for a builtin.
  std::optional<std::weak_ptr<const Function>> code;
};

struct Notes {
  std::vector<Lookup> lookups;
  std::vector<bool> characters;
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
      const FunctionPtr& code = entry->second.code;
      lookups.push_back({caller, entry->first.second, entry->second.exists, std::nullopt});
      if (!code) continue;
      lookups.back().code = code;
      functions.push_back(code);
    }
  }
  return callees.empty() ? std::optional(std::move(lookups)) : std::nullopt;
}

frontend::Fingerprint fingerprint_of(const Value& function, std::span<const Value> args, int nargout,
                                     bool uniform, bool from_host, std::vector<FunctionPtr>& functions) {
  frontend::Fingerprint print;
  // MATLAB code that is running has variables that no fingerprint covers.
  print.require(from_host);
  print.add(nargout);
  print.add(uniform);
  add_to_fingerprint(print, {&function, 1}, functions);
  add_to_fingerprint(print, args, functions);
  return print;
}

}  // namespace

CachedCall::CachedCall(const Value& function, std::span<const Value> args, int nargout, bool uniform,
                       bool from_host)
    : trace_(fingerprint_of(function, args, nargout, uniform, from_host, functions_)) {}

std::optional<Mapped> CachedCall::replay() {
  std::vector<bool> characters;
  std::optional<std::vector<Array>> arrays = trace_.replay([&](const std::any& kept) {
    const auto* notes = std::any_cast<Notes>(&kept);
    if (notes == nullptr || !still_hold(notes->lookups, functions_)) return false;
    characters = notes->characters;
    return true;
  });
  if (!arrays) return std::nullopt;
  return Mapped{std::move(*arrays), std::move(characters)};
}

void CachedCall::keep(const Callees& callees, const Mapped& mapped) {
  if (!trace_.can_keep() || !mapped.classes.empty()) return;
  if (std::optional<std::vector<Lookup>> lookups = lookups_of(callees, functions_))
    trace_.keep(Notes{std::move(*lookups), mapped.characters});
}

}  // namespace weft::matlab
