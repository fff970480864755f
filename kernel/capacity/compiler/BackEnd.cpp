// SPDX-License-Identifier: MIT
// Adds the passes on machine code to an unchanged clang.
//
// LLVM has no extension point for them. So when the plugin is loaded, it takes
// the place of AArch64's target machine, and forwards everything to the real
// one, with a pass manager that watches the pipeline being built.
#include "Capacity.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

struct Splicer : legacy::PassManagerBase {
  explicit Splicer(legacy::PassManagerBase &Real) : Real(Real) {}

  void add(Pass *Next) override {
    bool MakesFrame = Next->getPassID() == &PrologEpilogCodeInserterID;
    // Shrink-wrapping must see every use of the frame. It does not run at -O0.
    if (!HasSpills && (MakesFrame || Next->getPassID() == &ShrinkWrapID)) {
      Real.add(capacity::createSpillPass());
      HasSpills = true;
    }
    Real.add(Next);
    if (MakesFrame)
      Real.add(capacity::createReturnPass());
  }

  legacy::PassManagerBase &Real;
  bool HasSpills = false;
};

class ForwardingMachine : public TargetMachine {
public:
  explicit ForwardingMachine(TargetMachine *Real)
      : TargetMachine(Real->getTarget(),
                      Real->createDataLayout().getStringRepresentation(),
                      Real->getTargetTriple(), Real->getTargetCPU(),
                      Real->getTargetFeatureString(), Real->Options),
        Real(Real) {}

  const TargetSubtargetInfo *
  getSubtargetImpl(const Function &F) const override {
    return Real->getSubtargetImpl(F);
  }

  TargetTransformInfo getTargetTransformInfo(const Function &F) override {
    return Real->getTargetTransformInfo(F);
  }

  bool addPassesToEmitFile(PassManagerBase &Passes, raw_pwrite_stream &Out,
                           raw_pwrite_stream *DwoOut, CodeGenFileType Type,
                           bool DisableVerify,
                           MachineModuleInfoWrapperPass *Info) override {
    Splicer Spliced(Passes);
    bool Failed = Real->addPassesToEmitFile(Spliced, Out, DwoOut, Type,
                                            DisableVerify, Info);
    return Failed || !Spliced.HasSpills;
  }

private:
  std::unique_ptr<TargetMachine> Real;
};

Target RealTarget;

TargetMachine *createMachine(const Target &, const Triple &Triple,
                             StringRef CPU, StringRef Features,
                             const TargetOptions &Options,
                             Optional<Reloc::Model> Relocation,
                             Optional<CodeModel::Model> Model,
                             CodeGenOpt::Level Level, bool JIT) {
  return new ForwardingMachine(RealTarget.createTargetMachine(
      Triple.str(), CPU, Features, Options, Relocation, Model, Level, JIT));
}

[[gnu::constructor]] void replaceTargetMachine() {
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget("aarch64-linux", Error);
  if (!Found)
    report_fatal_error(Twine("capacity: ") + Error);
  RealTarget = *Found;
  TargetRegistry::RegisterTargetMachine(const_cast<Target &>(*Found),
                                        createMachine);
}

} // namespace
