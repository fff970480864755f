// SPDX-License-Identifier: MIT
// What the passes on machine code share. Debian ships no header of the AArch64
// back end, so they find its registers and opcodes by name.
#ifndef CAPACITY_MACHINE_H
#define CAPACITY_MACHINE_H

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace capacity {

const llvm::MCInstrDesc &opcodeNamed(const llvm::MachineFunction &MF,
                                     llvm::StringRef Name);
llvm::Register registerNamed(const llvm::MachineFunction &MF,
                             llvm::StringRef Name);

/// As the assembler knows it. It is empty unless that is x0 to x30.
std::string assemblyName(const llvm::MachineFunction &MF, llvm::Register Reg);

/// \p Text may use x14 and x15, which are reserved.
void emitAssembly(llvm::MachineBasicBlock &Block,
                  llvm::MachineBasicBlock::iterator Before,
                  const llvm::Twine &Text, llvm::ArrayRef<llvm::Register> Reads,
                  llvm::ArrayRef<llvm::Register> Writes = {});

} // namespace capacity

#endif
