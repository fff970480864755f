// SPDX-License-Identifier: MIT
#include "Machine.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

template <typename Table>
static unsigned findByName(const Table &Names, unsigned Count, StringRef Name) {
  static StringMap<unsigned> Found;
  if (Found.count(Name))
    return Found[Name];
  for (unsigned I = 0; I < Count; ++I)
    if (Name == Names.getName(I))
      return Found[Name] = I;
  report_fatal_error("capacity: the back end has no " + Name);
}

const MCInstrDesc &capacity::opcodeNamed(const MachineFunction &MF,
                                         StringRef Name) {
  const TargetInstrInfo &Info = *MF.getSubtarget().getInstrInfo();
  return Info.get(findByName(Info, Info.getNumOpcodes(), Name));
}

Register capacity::registerNamed(const MachineFunction &MF, StringRef Name) {
  const TargetRegisterInfo &Info = *MF.getSubtarget().getRegisterInfo();
  return findByName(Info, Info.getNumRegs(), Name);
}

std::string capacity::assemblyName(const MachineFunction &MF, Register Reg) {
  StringRef Name = MF.getSubtarget().getRegisterInfo()->getName(Reg);
  if (Name == "FP" || Name == "LR")
    return Name == "FP" ? "x29" : "x30";
  return Name.startswith("X") && Name != "XZR" ? Name.lower() : "";
}

void capacity::emitAssembly(MachineBasicBlock &Block,
                            MachineBasicBlock::iterator Before,
                            const Twine &Text, ArrayRef<Register> Reads,
                            ArrayRef<Register> Writes) {
  MachineFunction &MF = *Block.getParent();
  auto Asm = BuildMI(Block, Before, DebugLoc(), opcodeNamed(MF, "INLINEASM"))
                 .addExternalSymbol(MF.createExternalSymbolName(Text.str()))
                 .addImm(InlineAsm::Extra_HasSideEffects);
  for (Register Reg : Reads)
    Asm.addReg(Reg, RegState::Implicit);
  for (Register Reg : Writes)
    Asm.addReg(Reg, RegState::ImplicitDefine);
  for (StringRef Scratch : {"X14", "X15"})
    Asm.addReg(registerNamed(MF, Scratch), RegState::Implicit)
        .addReg(registerNamed(MF, Scratch), RegState::ImplicitDefine);
}
