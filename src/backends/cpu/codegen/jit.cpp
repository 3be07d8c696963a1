#include "backends/cpu/codegen/jit.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <pthread.h>

#include <memory>
#include <mutex>
#include <shared_mutex>

#include "backends/cpu/codegen/routines.h"
#include "backends/cpu/codegen/vectorize.h"
#include "platform/abandonable.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::cpu {
namespace {

namespace orc = llvm::orc;

void succeed(llvm::Error error) {
  if (error) fail(Code::device_failure, "cpu: LLVM could not load a kernel: {}", toString(std::move(error)));
}

template <class T>
T succeed(llvm::Expected<T> result) {
  succeed(result.takeError());
  return std::move(*result);
}

/// A fork waits for both, so that the child inherits none of LLVM's locks from a thread that it lacks.
struct Locks {
  /// Shared, so that a compilation which has been abandoned holds up no other.
  std::shared_mutex generating;
  std::mutex loading;
};

Locks& llvm_locks() {
  static Locks* const locks = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    // Scheduling again after register allocation is slow, and gains nothing on an out-of-order processor.
    const std::array options{"weft", "-disable-post-ra"};
    llvm::cl::ParseCommandLineOptions(options.size(), options.data());
    static auto* const shared = new Locks;
    const auto lock = [] {
      shared->generating.lock();
      shared->loading.lock();
    };
    const auto unlock = [] {
      shared->loading.unlock();
      shared->generating.unlock();
    };
    // The child's thread has another id, and so could not unlock the shared mutex.
    pthread_atfork(lock, unlock, [] { std::construct_at(shared); });
    return shared;
  }();
  return *locks;
}

/// Leaves passes out for one kernel. LLVM's own options for that hold for every thread.
class PassGate final : public llvm::OptPassGate {
 public:
  explicit PassGate(const llvm::Function& entry)
      : keeps_order_(entry.hasFnAttribute(keeps_order_attribute)),
        is_long_(entry.hasFnAttribute(long_attribute)) {}

  [[nodiscard]] bool isEnabled() const override { return true; }
  bool shouldRunPass(const llvm::StringRef pass, llvm::StringRef /*subject*/) override {
    if (platform::is_abandoned()) return false;
    if (is_long_ && (pass.ends_with("Machine Loop Invariant Code Motion") ||
                     pass == "Machine Common Subexpression Elimination"))
      return false;
    return !keeps_order_ || pass != "Machine Instruction Scheduler";
  }

 private:
  bool keeps_order_;
  bool is_long_;
};

std::unique_ptr<llvm::TargetMachine> make_machine(const Target& target) {
  std::string reason;
  const llvm::Target* family = llvm::TargetRegistry::lookupTarget(target.triple, reason);
  if (family == nullptr) fail(Code::device_failure, "cpu: {}", reason);
  return std::unique_ptr<llvm::TargetMachine>(
      family->createTargetMachine(target.triple, target.processor, target.features, {}, llvm::Reloc::PIC_,
                                  llvm::CodeModel::Small, llvm::CodeGenOptLevel::Default));
}

/// Weft's own passes have done most of the work. These tidy up what expanding to vectors leaves behind.
void optimize(llvm::Module& module) {
  llvm::legacy::PassManager passes;
  passes.add(llvm::createSROAPass());
  passes.add(llvm::createEarlyCSEPass());
  if (!module.getFunction(entry_name)->hasFnAttribute(long_attribute)) passes.add(llvm::createLICMPass());
  passes.add(llvm::createCFGSimplificationPass());
  passes.add(llvm::createDeadCodeEliminationPass());
  passes.run(module);
}

std::string emit_file(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType type) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  ensure(!machine.addPassesToEmitFile(passes, stream, nullptr, type),
         "LLVM cannot write code for this target");
  passes.run(module);
  return std::string(bytes);
}

class RoutineFinder : public orc::DefinitionGenerator {
  llvm::Error tryToGenerate(orc::LookupState& /*state*/, orc::LookupKind /*kind*/, orc::JITDylib& library,
                            orc::JITDylibLookupFlags /*flags*/, const orc::SymbolLookupSet& wanted) override {
    orc::SymbolMap found;
    for (const auto& [name, flags] : wanted) {
      void* address = find_routine((*name).str());
      if (address == nullptr) {
        return llvm::createStringError("the C library lacks " + *name + "; Weft needs glibc 2.35 or later");
      }
      found[name] = {orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
    }
    return library.define(orc::absoluteSymbols(std::move(found)));
  }
};

struct Loader {
  Loader() { routines.addGenerator(std::make_unique<RoutineFinder>()); }

  orc::ExecutionSession session{succeed(
      orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))};
  orc::ObjectLinkingLayer linker{session};
  orc::JITDylib& routines = session.createBareJITDylib("routines");
  std::uint64_t loaded = 0;
};

std::string generate(LLVMModuleRef module, const Target& target, llvm::CodeGenFileType type) {
  const std::shared_lock lock(llvm_locks().generating);
  llvm::Module& code = *llvm::unwrap(module);
  const std::unique_ptr<llvm::TargetMachine> machine = make_machine(target);
  PassGate gate(*code.getFunction(entry_name));
  code.getContext().setOptPassGate(gate);
  code.setTargetTriple(target.triple);
  code.setDataLayout(machine->createDataLayout());

  std::string text;
  llvm::raw_string_ostream stream(text);
  if (llvm::verifyModule(code, &stream))
    fail(Code::internal, "the cpu back end wrote invalid code: {}", text);
  optimize(code);
  if (llvm::Function& entry = *code.getFunction(entry_name); entry.hasFnAttribute(vectorize_attribute))
    vectorize_loops(entry, *machine);
  if (logging("llvm")) {
    stream << code;
    log_line("llvm", text);
  }
  if (logging("asm")) {
    log_line("asm", emit_file(*machine, *llvm::CloneModule(code), llvm::CodeGenFileType::AssemblyFile));
  }
  return emit_file(*machine, code, type);
}

}  // namespace

std::string generate_object(LLVMModuleRef module, const Target& target) {
  return generate(module, target, llvm::CodeGenFileType::ObjectFile);
}

std::string generate_assembly(LLVMModuleRef module, const Target& target) {
  return generate(module, target, llvm::CodeGenFileType::AssemblyFile);
}

// Keep it in step with llvm_locks, PassGate, make_machine and optimize.
std::string compiler_flags(const Target& target, const Plan& plan) {
  return fmt::format(
      "LLVM {} -passes=sroa,early-cse,{}simplifycfg,dce{} -O2 -disable-post-ra {}{}"
      "-relocation-model=pic -code-model=small -mtriple={} -mcpu={} -mattr={}",
      LLVM_VERSION_STRING, plan.is_long ? "" : "licm,",
      plan.vectorizes_loops ? ",loop-vectorize,early-cse,simplifycfg" : "",
      plan.keeps_order ? "-enable-misched=false " : "",
      plan.is_long ? "-disable-machine-licm -disable-postra-machine-licm -disable-machine-cse " : "",
      target.triple, target.processor, target.features);
}

LoadedCode load_object(std::string_view object) {
  LoadedCode code;  // It outlives the lock, which unloading takes too.
  const std::scoped_lock lock(llvm_locks().loading);
  static auto* const loader = new Loader;
  orc::JITDylib& library = loader->session.createBareJITDylib(std::to_string(loader->loaded++));
  code.lifetime = {&library, [](orc::JITDylib* unused) {
                     const std::scoped_lock unloading(llvm_locks().loading);
                     llvm::consumeError(loader->session.removeJITDylib(*unused));
                   }};
  library.addToLinkOrder(loader->routines);
  succeed(loader->linker.add(library, llvm::MemoryBuffer::getMemBufferCopy(object)));
  code.entry = succeed(loader->session.lookup({&library}, entry_name)).getAddress().toPtr<Entry>();
  return code;
}

}  // namespace weft::cpu
