// SPDX-License-Identifier: MIT
// Where the steps on LLVM's IR go in clang's pipeline.
#include "Capacity.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"

using namespace llvm;
using namespace capacity;

void capacity::reject(const Function &F, const Twine &Why) {
  F.getContext().emitError("capacity: in " + F.getName() + ": " + Why);
}

namespace {

/// First of all, since the optimizer moves pointers about as integers.
struct MarkPass : PassInfoMixin<MarkPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Annotations Annotated = takeAnnotations(M);
    for (Function &F : M) {
      if (F.isDeclaration())
        continue;
      markPointers(F, Annotated);
      spreadPrivacy(F);
    }
    listGlobalPointers(M);
    return PreservedAnalyses::none();
  }
};

struct FoldPass : PassInfoMixin<FoldPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    if (!foldMarks(F))
      return PreservedAnalyses::all();
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

/// Last of all, when inlining has settled the frames and the calls.
struct LowerPass : PassInfoMixin<LowerPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    for (Function &F : M) {
      if (F.isDeclaration())
        continue;
      foldMarks(F);
      lowerMarks(F);
      checkIndirectCalls(F);
      if (F.hasFnAttribute(PrivateFrame))
        tagPrivateFrame(F);
    }
    return PreservedAnalyses::none();
  }
};

void addPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &PM, OptimizationLevel) { PM.addPass(MarkPass()); });
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &PM, OptimizationLevel) {
        PM.addPass(FoldPass());
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &PM, OptimizationLevel) {
        PM.addPass(LowerPass());
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "capacity", "1", addPasses};
}
