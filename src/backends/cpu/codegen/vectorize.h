// Vector code for the loops of a kernel that has one element, and so nothing else to put in the lanes.
#pragma once

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace weft::cpu {

/// Runs LLVM's loop vectoriser, which keeps every result's bits: it reorders no floating reduction that is
/// not marked as fast.
void vectorize_loops(llvm::Function& function, llvm::TargetMachine& machine);

}  // namespace weft::cpu
