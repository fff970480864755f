// SPDX-License-Identifier: GPL-2.0-only
// Where the steps go: in clang for each file, and in opt for the whole module.
#include "Hakc.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;
using namespace hakc;

static cl::opt<std::string> Folder("hakc-policy",
                                   cl::desc("The policy's folder"));
static cl::opt<std::string> ModuleName("hakc-module",
                                       cl::desc("The kernel's module"));

namespace {

struct Steps : PassInfoMixin<Steps> {
  void (*Run)(Unit &);

  explicit Steps(void (*Run)(Unit &)) : Run(Run) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Policy Whole;
    readPolicy(Folder, Whole);
    Unit Part(M, Whole, ModuleName);
    if (Part.Cliques.empty())
      refuse(Folder, "no compartment has the module '" + ModuleName + "'.");
    Run(Part);
    return PreservedAnalyses::none();
  }
};

/// While each access still names its member.
void beforeOptimising(Unit &File) {
  keepNamedFunctions(File);
  markMembers(File);
  annotateAccessors(File);
}

void afterOptimising(Unit &File) {
  assignCliques(File);
  noteTypes(File);
}

void instrument(Unit &Module) {
  requireNamesFound(Module);
  requireAllocatorsKnown(Module);
  listSymbols(Module);
  dropExposedMarks(Module);
  markVariables(Module);
  turnSumsIntoSteps(Module);
  makeGates(Module);
  checkAccesses(Module);
  adoptAllocations(Module);
  colourLinkedLocals(Module);
  dropAnnotations(Module);
  lowerMarks(Module);
  placeInSections(Module);
  writeReport(Module);
  for (Function &F : Module.M)
    if (F.getName().startswith("__hakc_inline_"))
      F.setLinkage(GlobalValue::InternalLinkage);
}

void addPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &PM, OptimizationLevel) {
        PM.addPass(Steps(readAnnotations));
        PM.addPass(createModuleToFunctionPassAdaptor(PromotePass()));
        PM.addPass(Steps(beforeOptimising));
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &PM, OptimizationLevel) {
        PM.addPass(Steps(afterOptimising));
      });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM, auto) {
        if (Name == "hakc")
          PM.addPass(Steps(instrument));
        return Name == "hakc";
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hakc", "1", addPasses};
}
