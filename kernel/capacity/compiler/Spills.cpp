// SPDX-License-Identifier: MIT
// Protects the 64-bit registers that the allocator spills.
//
// Machine code has no types, and signing would destroy a value that is not a
// pointer. So the value is stored as it is, and a second slot gets the first
// one's address, signed with the value as the modifier.
#include "Capacity.h"
#include "Machine.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace capacity;

namespace {

struct Slot {
  SmallVector<MachineInstr *> Spills, Reloads;
  bool HoldsOtherValues = false;
};

class SlotGuard {
public:
  SlotGuard(MachineFunction &MF, int Index)
      : MF(MF), Index(Index),
        Signature(MF.getFrameInfo().CreateSpillStackObject(8, Align(8))) {}

  void guardSpill(MachineInstr &Spill) {
    Register Value = Spill.getOperand(0).getReg();
    std::string Name = assemblyName(MF, Value);
    Spill.getOperand(0).setIsKill(false);
    auto Next = std::next(Spill.getIterator());
    MachineBasicBlock &Block = *Spill.getParent();
    takeAddress(Block, Next);
    emitAssembly(Block, Next,
                 Name.empty() ? "pacizb x15" : "pacib x15, " + Name, Value);
    access(Block, Next, "STRXui", "X15", Signature);
  }

  void guardReload(MachineInstr &Reload) {
    Register Value = Reload.getOperand(0).getReg();
    Reload.getOperand(0).setIsDead(false);
    auto Next = std::next(Reload.getIterator());
    MachineBasicBlock &Block = *Reload.getParent();
    takeAddress(Block, Next);
    access(Block, Next, "LDRXui", "X14", Signature);
    emitAssembly(Block, Next,
                 "autib x14, " + assemblyName(MF, Value) +
                     "\neor x14, x14, x15\ncbz x14, .+8\nudf #0x5b11",
                 Value);
  }

  void clearOnEntry() {
    guardSpill(access(MF.front(), MF.front().begin(), "STRXui", "XZR", Index));
  }

private:
  void takeAddress(MachineBasicBlock &Block, MachineBasicBlock::iterator At) {
    BuildMI(Block, At, DebugLoc(), opcodeNamed(MF, "ADDXri"),
            registerNamed(MF, "X15"))
        .addFrameIndex(Index)
        .addImm(0)
        .addImm(0);
  }

  MachineInstr &access(MachineBasicBlock &Block, MachineBasicBlock::iterator At,
                       StringRef Opcode, StringRef Reg, int Place) {
    const MCInstrDesc &Desc = opcodeNamed(MF, Opcode);
    return *BuildMI(Block, At, DebugLoc(), Desc)
                .addReg(registerNamed(MF, Reg), getDefRegState(Desc.mayLoad()))
                .addFrameIndex(Place)
                .addImm(0);
  }

  MachineFunction &MF;
  int Index, Signature;
};

MapVector<int, Slot> findSlots(MachineFunction &MF) {
  unsigned Store = opcodeNamed(MF, "STRXui").getOpcode();
  unsigned Load = opcodeNamed(MF, "LDRXui").getOpcode();
  MapVector<int, Slot> Slots;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      for (const MachineOperand &Operand : I.operands()) {
        if (I.isDebugInstr() || !Operand.isFI() ||
            !MF.getFrameInfo().isSpillSlotObjectIndex(Operand.getIndex()))
          continue;
        Slot &Found = Slots[Operand.getIndex()];
        bool IsWhole = MF.getFrameInfo().getObjectSize(Operand.getIndex()) == 8;
        if (IsWhole && I.getOpcode() == Store)
          Found.Spills.push_back(&I);
        else if (IsWhole && I.getOpcode() == Load)
          Found.Reloads.push_back(&I);
        else if (!IsWhole || !I.mayLoad())
          Found.HoldsOtherValues = true;
      }
  return Slots;
}

/// A variable that is set on only some paths is still reloaded on the others.
bool mayReloadFirst(MachineFunction &MF, const Slot &Place) {
  for (auto Block = df_begin(&MF), End = df_end(&MF); Block != End;) {
    auto First = find_if(**Block, [&](MachineInstr &I) {
      return is_contained(Place.Spills, &I) || is_contained(Place.Reloads, &I);
    });
    if (First == (*Block)->end())
      ++Block;
    else if (First->mayLoad())
      return true;
    else
      Block.skipChildren();
  }
  return false;
}

struct SpillPass : MachineFunctionPass {
  static char ID;
  SpillPass() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "Capacity's spills"; }

  bool runOnMachineFunction(MachineFunction &MF) override {
    for (auto &[Index, Place] : findSlots(MF)) {
      if (Place.HoldsOtherValues || Place.Reloads.empty())
        continue;
      SlotGuard Guard(MF, Index);
      if (mayReloadFirst(MF, Place))
        Guard.clearOnEntry();
      for (MachineInstr *Spill : Place.Spills)
        Guard.guardSpill(*Spill);
      for (MachineInstr *Reload : Place.Reloads)
        Guard.guardReload(*Reload);
    }
    return true;
  }
};

char SpillPass::ID;

} // namespace

Pass *capacity::createSpillPass() { return new SpillPass(); }
