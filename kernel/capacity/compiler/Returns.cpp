// SPDX-License-Identifier: MIT
// Signs the return address. The modifier is made from the stack pointer and the
// caller's registers that the function saves, so the signature covers them too.
#include "Capacity.h"
#include "Machine.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace capacity;

namespace {

/// Each step depends on a signature that is never stored, so a change to one
/// register cannot be made up for in another. They go in the modifier, since a
/// signature leaves out bits 39 to 54 of what it signs.
std::string modifierFrom(const MachineFunction &MF, ArrayRef<Register> Saved) {
  std::string Text = "mov x14, sp\n";
  for (Register Reg : Saved)
    Text += "eor x15, x14, " + assemblyName(MF, Reg) + "\npacib x14, x15\n";
  return Text;
}

struct ReturnPass : MachineFunctionPass {
  static char ID;
  ReturnPass() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "Capacity's returns"; }

  bool runOnMachineFunction(MachineFunction &MF) override {
    const auto &AllSaved = MF.getFrameInfo().getCalleeSavedInfo();
    if (AllSaved.empty())
      return false;
    Register Link = registerNamed(MF, "LR");
    SmallVector<Register> Saved;
    for (const CalleeSavedInfo &One : AllSaved)
      if (One.getReg() != Link && !assemblyName(MF, One.getReg()).empty())
        Saved.push_back(One.getReg());

    std::string Modifier = modifierFrom(MF, Saved);
    std::string Sign = Saved.empty() ? "pacibsp" : Modifier + "pacib x30, x14";
    std::string Check = Saved.empty() ? "autibsp" : Modifier + "autib x30, x14";
    Saved.append({Link, registerNamed(MF, "SP")});
    emitAssembly(MF.front(), MF.front().begin(), Sign, Saved, Link);
    for (MachineBasicBlock &Block : MF) {
      if (!Block.isReturnBlock())
        continue;
      // A tail call would sign the address again before it had been used.
      StringRef Use = Block.back().isCall() ? "\nldr wzr, [x30]" : "";
      emitAssembly(Block, Block.getFirstTerminator(), Check + Use, Saved, Link);
    }
    return true;
  }
};

char ReturnPass::ID;

} // namespace

Pass *capacity::createReturnPass() { return new ReturnPass(); }
