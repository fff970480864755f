// SPDX-License-Identifier: GPL-2.0-only
// Lists for the loader the cliques, and the symbols that each of them names.
#include "Hakc.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace hakc;

using Symbols = SetVector<Constant *>;

static void collectImports(Value *V, Symbols &Found) {
  if (auto *Symbol = dyn_cast<GlobalObject>(V)) {
    if (Symbol->isDeclaration() && !Symbol->getName().contains('.'))
      Found.insert(Symbol);
  } else if (isa<ConstantExpr>(V) || isa<ConstantAggregate>(V)) {
    for (Value *Operand : cast<User>(V)->operands())
      collectImports(Operand, Found);
  }
}

static Symbols namedInCode(Unit &Module, const Clique *User) {
  Symbols Found;
  for (Function *F : Module.functions())
    if (Module.cliqueOf(*F) == User)
      for (Instruction &I : instructions(*F))
        for (Value *Operand : I.operands())
          collectImports(Operand, Found);
  return Found;
}

static Symbols namedInData(Unit &Module, const Clique *User) {
  Symbols Found;
  for (GlobalVariable &Variable : Module.M.globals()) {
    const Clique *Holder = Module.cliqueOf(Variable);
    if (Variable.hasInitializer() && !Variable.getName().startswith("llvm.") &&
        (!Holder || Holder == User))
      collectImports(Variable.getInitializer(), Found);
  }
  return Found;
}

void hakc::listSymbols(Unit &Module) {
  std::vector<Constant *> Cliques, Imports, Grants, PerCPU;
  // Adds a struct hakc_symbol.
  auto Add = [&](auto &Table, Constant *Symbol, uint64_t Size,
                 const Clique &User) {
    Type *Word = Type::getInt64Ty(Module.M.getContext());
    Table.insert(Table.end(), {Symbol, ConstantInt::get(Word, Size),
                               Module.descriptorOf(User)});
  };
  for (const Clique *User : Module.Cliques) {
    Cliques.insert(User->TakesRest ? Cliques.begin() : Cliques.end(),
                   Module.descriptorOf(*User));
    for (Constant *Symbol : namedInCode(Module, User))
      Add(Imports, Symbol, 0, *User);
    for (Constant *Symbol : namedInData(Module, User))
      Add(Grants, Symbol, 0, *User);
  }
  for (GlobalVariable &Variable : Module.M.globals())
    if (isPerCPUVariable(Variable) && Module.cliqueOf(Variable))
      Add(PerCPU, &Variable,
          Module.M.getDataLayout().getTypeAllocSize(Variable.getValueType()),
          *Module.cliqueOf(Variable));
  addTable(Module, HAKC_CLIQUES, Cliques);
  addTable(Module, HAKC_IMPORTS, Imports);
  addTable(Module, HAKC_GRANTS, Grants);
  addTable(Module, HAKC_PER_CPU_VARIABLES, PerCPU);
}
