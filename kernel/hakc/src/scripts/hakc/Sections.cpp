// SPDX-License-Identifier: GPL-2.0-only
// What the module tells its loader, by sections.
#include "Hakc.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace hakc;

/// Linux finds any other section by its name, so that cannot change.
bool hakc::isColoured(const Unit &Module, const GlobalObject &Symbol) {
  return Module.cliqueOf(Symbol) &&
         (!Symbol.hasSection() || Symbol.getSection() == ".data..read_mostly");
}

static void addToSection(Unit &Module, StringRef Section, Constant *Content,
                         unsigned Alignment) {
  auto *Table = cast<GlobalVariable>(Module.makeConstant(Content));
  Table->setSection(Section);
  Table->setAlignment(Align(Alignment));
  appendToCompilerUsed(Module.M, Table);
}

void hakc::addTable(Unit &Module, StringRef Section,
                    ArrayRef<Constant *> Pointers) {
  if (!Pointers.empty())
    addToSection(Module, Section,
                 ConstantStruct::getAnon(Module.M.getContext(), Pointers), 8);
}

static void collectImports(Value *V, SetVector<Constant *> &Found) {
  if (auto *Symbol = dyn_cast<GlobalObject>(V)) {
    if (Symbol->isDeclaration() && !Symbol->getName().contains('.'))
      Found.insert(Symbol);
  } else if (auto *Computed = dyn_cast<ConstantExpr>(V)) {
    for (Value *Operand : Computed->operands())
      collectImports(Operand, Found);
  }
}

void hakc::listImports(Unit &Module) {
  // The loader knows a module with cliques by this table, so it is never empty.
  std::vector<Constant *> Imports{
      ConstantInt::get(Type::getInt64Ty(Module.M.getContext()), 0),
      Module.descriptorOf(*Module.Cliques.front())};
  for (const Clique *User : Module.Cliques) {
    SetVector<Constant *> Used;
    for (Function *F : Module.functions())
      if (Module.cliqueOf(*F) == User)
        for (Instruction &I : instructions(*F))
          for (Value *Operand : I.operands())
            collectImports(Operand, Used);
    for (Constant *Symbol : Used)
      Imports.insert(Imports.end(), {Symbol, Module.descriptorOf(*User)});
  }
  addTable(Module, HAKC_IMPORTS, Imports);
}

static StringRef usualSection(const GlobalObject &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  if (Symbol.hasSection())
    return Symbol.getSection();
  if (!Variable)
    return ".text";
  if (Variable->isConstant())
    return ".rodata";
  return Variable->getInitializer()->isNullValue() ? ".bss" : ".data";
}

void hakc::placeInSections(Unit &Module) {
  for (GlobalObject &Symbol : Module.M.global_objects()) {
    if (!isColoured(Module, Symbol))
      continue;
    const Clique &Holder = *Module.cliqueOf(Symbol);
    Symbol.setSection((usualSection(Symbol) + HAKC_CLIQUE_INFIX +
                       Twine(Holder.Parent->Number) + "." +
                       Twine(Holder.Colour))
                          .str());
    if (isa<Function>(Symbol))
      continue;
    // So that one can be lent without its neighbours, and none is merged.
    Symbol.setAlignment(
        std::max(Symbol.getAlign().valueOrOne(), Align(HAKC_BLOCK)));
    Symbol.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  }
}

void hakc::writeReport(Unit &Module) {
  std::string Text;
  for (auto &[Key, Count] : Module.Counts)
    Text += "hakc_" + Key + "=" + std::to_string(Count) + '\0';
  addToSection(Module, ".modinfo",
               ConstantDataArray::getString(Module.M.getContext(), Text, false),
               1);
}
