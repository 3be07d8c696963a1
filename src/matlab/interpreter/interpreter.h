// Runs MATLAB code on symbolic values. What the host knows is resolved on the way, and the rest is traced.
#pragma once
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "array/trace.h"
#include "matlab/builtins/builtin.h"
#include "matlab/interpreter/join.h"
#include "matlab/syntax/analysis.h"
#include "matlab/syntax/syntax.h"
#include "matlab/values/error.h"
#include "matlab/values/variants.h"

namespace weft::matlab {

/// The callees that one arrayfun has looked up. They keep their addresses from one attempt to the next.
using Callees = std::map<std::pair<const Scope*, std::string>, Callee>;

/// How a statement ends. `left` is for a path that the kernel has already taken elsewhere.
enum class Flow : std::uint8_t { next, broke, continued, returned, left };

/// One call of a function.
struct Frame {
  const Function* function = nullptr;
  const Analysis* analysis = nullptr;
  const Scope* scope = nullptr;
  /// The handle that was called, if any.
  const Handle* handle = nullptr;
  Frame* caller = nullptr;
  /// The call whose variables a nested function shares.
  Frame* parent = nullptr;
  std::uint64_t serial = 0;
  detail::SourceLocation call_site{};
  int nargin = 0;
  int nargout = 0;
  /// Bit k is set if the caller ignores output k.
  std::uint64_t ignored = 0;
  /// Where each of the analysis's names has its value. Its own variables are from `base` on.
  std::vector<std::size_t> slots{};
  std::size_t base = 0;
};

class Interpreter {
 public:
  /// Becomes this thread's current one.
  explicit Interpreter(Callees& callees);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  [[nodiscard]] static Interpreter* current();

  /// May return fewer than `nargout` values, and undefined ones.
  Values call(const Value& function, std::span<const Value> args, int nargout, std::uint64_t ignored = 0);
  /// As `call`, for a builtin, which may be inside a loop of its own and may call several times.
  Values call_back(const Value& function, std::span<const Value> args, int nargout);

  using Operation = std::function<Values(std::span<const Value>)>;
  /// Traces an operation for each combination of its operands' cases, so that it sees no variant. If its one
  /// result takes the place of `replaced`, that may be updated in place.
  Values by_cases(std::span<const Value> operands, const Operation& use, Depth depth = Depth::top,
                  const Value& replaced = {});
  /// The value of one piece of code or another, which may differ in class and size.
  Value either_way(const Array& condition, const std::function<Value()>& then,
                   const std::function<Value()>& otherwise, const Value& replaced = {});

  /// The arguments of bsxfun's function, which are columns in Octave and scalars in a kernel.
  std::vector<ir::Value> column_elements;

  /// Null unless MATLAB code is running.
  [[nodiscard]] const Frame* frame() const { return frame_; }
  /// A variable of the running function, which may be undefined.
  [[nodiscard]] Value variable(std::string_view name) const;

 private:
  using Slots = std::vector<std::size_t>;
  using Code = std::function<Flow()>;

  /// Where `break`, `continue` or `return` goes.
  struct Exit {
    Hope hope{};
    std::uint64_t region = 0;
    /// Null as long as the host can follow the jump itself.
    Join* join = nullptr;
    const Slots* live = nullptr;
    ir::Value opener = ir::no_value;
  };
  struct Exits {
    const Exit* breaking = nullptr;
    const Exit* continuing = nullptr;
    const Exit* returning = nullptr;
  };
  /// A step with its subscripts evaluated.
  struct Access {
    Step::Kind kind = Step::Kind::paren;
    Values subscripts{};
    std::string field{};
    const Step* step = nullptr;

    /// The same step with other subscripts. A computed field has its name as one, while that is a variant.
    [[nodiscard]] Access with(std::span<const Value> others) const;
  };
  struct End {
    const std::function<Value()>* array = nullptr;
    std::size_t position = 0;
    std::size_t count = 0;
  };
  /// The left side of an assignment.
  struct Target {
    const Expr* expr = nullptr;
    std::size_t slot = 0;
    std::vector<Access> path{};
  };
  /// Asks for a loop to be unrolled, since its counter has to be known.
  struct Unroll {
    ir::Value counter;
  };
  struct Loop;

  // calls.cpp
  Values call_named(const std::string& name, std::span<const Value> args, int nargout, std::uint64_t ignored);
  Values call_function(const Function& function, const Handle* handle, std::span<const Value> args,
                       int nargout, std::uint64_t ignored);
  void bind_variables(Frame& frame, std::span<const Value> args);
  Values run_function(const Frame& frame);
  [[nodiscard]] Values results_of(const Frame& frame) const;
  [[nodiscard]] Frame* parent_for(const Function& function, const Handle* handle) const;
  [[nodiscard]] const Callee& resolve(const std::string& name);
  [[nodiscard]] Value make_handle(const Expr& expr);

  // cases.cpp
  /// Whether code is short, and harmless for the elements that do not need it. Leaves no trace of it.
  [[nodiscard]] bool is_speculable(const std::function<void()>& code);
  Values branch_by_cases(std::span<const Value> operands, const Operation& use, Depth depth,
                         const Value& replaced);

  // call_cases.cpp
  /// Refuses an operation that would treat a column otherwise than the scalar `a` that stands for it.
  void require_elementwise(const Value& a, std::string_view operation) const;
  Values call_table(const Builtin& builtin, std::span<const Value> args, int nargout);
  /// Gives the builtin data whose short extents are known. Each axis has two cases, from `first`.
  Values call_by_lengths(const Builtin& builtin, std::span<const Value> args, int nargout, std::size_t first);
  /// After a failed attempt, gives it a first argument known to be `[]`, a row, a column or none of these.
  Values call_by_direction(const Builtin& builtin, std::span<const Value> args, int nargout);
  /// As select_values, for one of several questions about the expression being traced.
  Values select_case(std::uint64_t number, const Array& condition, const std::function<Values()>& then,
                     const std::function<Values()>& otherwise);

  // expressions.cpp
  void locate(const Expr& expr) const;
  void locate(std::uint32_t line) const;
  [[nodiscard]] Value value_of(const Expr& expr);
  Values values_of(const Expr& expr, int nargout, std::uint64_t ignored = 0);
  [[nodiscard]] Values arguments(std::span<const Expr> exprs,
                                 const std::function<Value()>* indexed = nullptr);
  [[nodiscard]] Value operated(BinaryOp op, const Value& a, const Value& b);
  [[nodiscard]] Array truth_of(const Value& a);
  [[nodiscard]] Value concatenated(const Values& parts, std::size_t axis);
  [[nodiscard]] Value brackets(const Expr& expr);
  [[nodiscard]] Array condition(const Expr& expr);
  [[nodiscard]] Array short_circuit(const Expr& expr, const Array& left, bool is_and,
                                    const std::function<Array()>& right);

  // references.cpp
  [[nodiscard]] std::size_t slot_of(const std::string& name) const;
  [[nodiscard]] Access evaluate(const Step& step, const std::function<Value()>* indexed);
  [[nodiscard]] Values error_arguments(const std::vector<Expr>& exprs);
  Values reference(const Expr& expr, int nargout, std::uint64_t ignored);
  Values follow(const Expr& expr, Values values, std::span<const Step> steps, std::string_view name,
                int nargout, std::uint64_t ignored);
  /// Takes the first of the steps, whose subscripts are evaluated, and then the others.
  Values follow_from(const Expr& expr, const Value& base, const Access& access, std::span<const Step> rest,
                     std::string_view name, int nargout, std::uint64_t ignored);
  [[nodiscard]] static Values apply(const Value& base, const Access& access, std::string_view name);
  /// Calls `use` with the item at a position that depends on the data.
  Values with_item(const void* key, const Values& items, const Extent& position,
                   const std::function<Values(const Value&)>& use);
  /// The linear position of the one element of a container that traced subscripts pick.
  [[nodiscard]] std::optional<Extent> traced_position(const Value& container, const Access& access,
                                                      std::string_view name, bool writing = false) const;
  /// The elements that an access chooses among.
  [[nodiscard]] static Values candidates(const Value& container, const Access& access);

  /// Unrolls the loop whose counter a traced position comes from, if there is one.
  void unroll_for(const Extent& position) const;

  // assignments.cpp
  [[nodiscard]] Target target_of(const Expr& expr);
  [[nodiscard]] Value updated(const Value& base, std::span<const Access> path, std::span<const Value> values,
                              bool deleting);
  /// As `updated`, where what the first step needs has one class.
  [[nodiscard]] Value updated_case(const Value& base, std::span<const Access> path,
                                   std::span<const Value> values, bool deleting);
  [[nodiscard]] Value with_field_in_order(const Value& base, const std::string& field, const Value& value);
  /// What part of a variable holds before an assignment. Undefined if the assignment will make it.
  [[nodiscard]] Value existing_part(const Value& base, const Access& access);
  /// How many values it takes, as in `[c{1:3}] = f(x)`.
  [[nodiscard]] std::size_t capacity_of(const Target& target);
  void set(std::size_t slot, Value value);
  void store(const Target& target, std::span<const Value> values, bool deleting = false);
  Value assignment(const Expr& expr);
  Value update(const Expr& expr);

  // statements.cpp
  Flow execute(const Block& block);
  Flow execute(const Statement& statement);
  Flow clauses(const Statement& statement, std::size_t first, const std::function<Array(const Expr&)>& test);
  Flow jump(const Exit* exit, Flow flow);

  // paths.cpp
  [[nodiscard]] std::optional<bool> known_truth(const Array& condition) const;
  [[nodiscard]] Slots live_slots(const Analysis::Names* names) const;
  [[nodiscard]] Values gather(const Slots& live) const;
  void scatter(const Slots& live, const Values& values);
  [[nodiscard]] std::vector<Layout>& layouts_for(const void* key, const Slots& live);
  /// Runs one path of a traced region to its end.
  void run_path(Join& join, const Slots& live, const Code& code);
  /// Traces a region whose paths meet at its end, again and again until their layouts settle.
  Flow merge(const void* key, const Slots& live, const std::function<ir::Value()>& open,
             const std::function<void(Join&, detail::Region&)>& paths);
  Flow branch(const void* key, const Array& condition, const Slots& live, const Code& then,
              const Code& otherwise);
  Values select_values(const void* key, const Array& condition, const std::function<Values()>& then,
                       const std::function<Values()>& otherwise, const Value& replaced = {});
  /// Runs `alternative(k)` for the k that a traced position has, from `first` up to but not including `last`.
  Values select_among(const void* key, const Extent& position, std::size_t first, std::size_t last,
                      const std::function<Values(std::size_t)>& alternative);
  /// Runs code that `jump` may leave early, through `exit`.
  Flow skippable(const Hope& hope, const Exit*& exit, Flow caught, const Analysis::Names& names,
                 const Code& code);

  // loops.cpp
  Flow for_loop(const Statement& statement);
  /// `parts` are the bounds of a range, or one array.
  Flow for_loop(const Statement& statement, const Values& parts);
  Flow conditional_loop(const Statement& statement);
  Flow body_of(const Statement& statement);
  Flow run_loop(const Loop& loop);
  Flow traced_loop(const Loop& loop, std::int64_t first);
  Flow unrolled_loop(const Loop& loop, std::int64_t limit, const Code& rest);

  Callees& callees_;
  Interpreter* previous_;
  Values slots_;
  /// The slots of variables that belong to the host, and so cannot be written.
  Slots borrowed_;
  Frame* frame_ = nullptr;
  std::uint64_t calls_ = 0;
  std::uint64_t dispatches_ = 0;
  Exits exits_;
  End end_;
  /// The counters of the open loops that could be unrolled.
  std::vector<ir::Value> counters_;
  /// Identifies the chain of calls and unrolled iterations that led here.
  std::uint64_t context_ = 0;
  /// What earlier traces of each branch and loop found, which keeps nested ones from costing exponential
  /// time.
  std::map<std::pair<const void*, std::uint64_t>, std::vector<Layout>> layouts_;
  /// Likewise, the loops that had to be unrolled.
  std::set<std::pair<const void*, std::uint64_t>> unrolled_;
};

/// Gives a variable another value for as long as it lives.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

/// The context for step number `step` within another.
[[nodiscard]] inline std::uint64_t deeper(std::uint64_t context, std::uint64_t step) {
  const std::uint64_t mixed = (context ^ step) * 0x9E3779B97F4A7C15ULL + 1;
  return mixed ^ mixed >> 29U;
}

/// As Interpreter::by_cases, for one operand.
[[nodiscard]] Value by_case(const Value& a, const std::function<Value(const Value&)>& use);

/// The value of a variable or field that may be unset on some paths. There the kernel raises `error`.
[[nodiscard]] Value definite(const Value& value, const std::function<Error()>& error);

}  // namespace weft::matlab
