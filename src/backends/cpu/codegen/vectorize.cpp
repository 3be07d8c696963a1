#include "backends/cpu/codegen/vectorize.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

namespace weft::cpu {
namespace {

/// PassBuilder would register them all, but would also link every pass of LLVM's into the plug-in.
template <class... Analyses, class Manager>
void add_analyses(Manager& manager) {
  (manager.registerPass([] { return Analyses(); }), ...);
}

}  // namespace

void vectorize_loops(llvm::Function& function, llvm::TargetMachine& machine) {
  llvm::FunctionAnalysisManager analyses;
  llvm::ModuleAnalysisManager of_module;
  add_analyses<llvm::PassInstrumentationAnalysis>(of_module);
  add_analyses<llvm::PassInstrumentationAnalysis, llvm::AssumptionAnalysis, llvm::BasicAA,
               llvm::DemandedBitsAnalysis, llvm::DominatorTreeAnalysis, llvm::LoopAccessAnalysis,
               llvm::LoopAnalysis, llvm::OptimizationRemarkEmitterAnalysis, llvm::ScalarEvolutionAnalysis,
               llvm::TargetLibraryAnalysis, llvm::ShouldRunExtraVectorPasses>(analyses);
  analyses.registerPass([&] { return machine.getTargetIRAnalysis(); });
  analyses.registerPass([&] { return llvm::ModuleAnalysisManagerFunctionProxy(of_module); });
  analyses.registerPass([] {
    llvm::AAManager aliases;
    aliases.registerFunctionAnalysis<llvm::BasicAA>();
    return aliases;
  });
  llvm::LoopVectorizePass().run(function, analyses);
  analyses.clear();

  llvm::legacy::PassManager after;
  after.add(llvm::createEarlyCSEPass());
  after.add(llvm::createCFGSimplificationPass());
  after.run(*function.getParent());
}

}  // namespace weft::cpu
