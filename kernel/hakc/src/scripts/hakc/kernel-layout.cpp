// SPDX-License-Identifier: GPL-2.0-only
// The plugin for all code that is in no compartment. It adds no instruction.
// It puts each function's type before it, and lays symbols out so that one can
// be granted without its neighbours.
#include "TypeHash.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"

extern "C" {
#include "../../include/linux/hakc_abi.h"
}

using namespace llvm;

/// Any other section may be an array, which padding would break.
static bool isInDataSection(const GlobalVariable &Variable) {
  StringRef Section = Variable.getSection();
  return Section.empty() || Section == ".data..read_mostly" ||
         Section == ".data..ro_after_init" || Section == ".data..percpu";
}

namespace {

struct Layout : PassInfoMixin<Layout> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Align Granule(HAKC_GRANULE);
    for (Function &F : M) {
      if (F.isDeclaration() || (F.hasLocalLinkage() && !F.hasAddressTaken()))
        continue;
      F.setPrefixData(ConstantInt::get(Type::getInt32Ty(M.getContext()),
                                       hakc::typeHash(F.getFunctionType())));
      F.setAlignment(std::max(F.getAlign().valueOrOne(), Granule));
    }
    for (GlobalVariable &Variable : M.globals())
      if (!Variable.isDeclaration() && !Variable.hasPrivateLinkage() &&
          isInDataSection(Variable))
        Variable.setAlignment(
            std::max(Variable.getAlign().valueOrOne(), Granule));
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hakc-kernel-layout", "1",
          [](PassBuilder &Builder) {
            Builder.registerOptimizerLastEPCallback(
                [](ModulePassManager &PM, OptimizationLevel) {
                  PM.addPass(Layout());
                });
          }};
}
