// SPDX-License-Identifier: GPL-2.0-only
// What the module tells its loader, by sections.
#include "Hakc.h"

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
    // So that one can be lent without its neighbours.
    if (isa<GlobalVariable>(Symbol) && !Symbol.isDeclaration() &&
        (isColoured(Module, Symbol) || isPerCPUVariable(Symbol)))
      Symbol.setAlignment(
          std::max(Symbol.getAlign().valueOrOne(), Align(HAKC_GRANULE)));
    if (!isColoured(Module, Symbol))
      continue;
    const Clique &Holder = *Module.cliqueOf(Symbol);
    Symbol.setSection((usualSection(Symbol) + HAKC_CLIQUE_INFIX +
                       Twine(Holder.Parent->Number) + "." +
                       Twine(Holder.Colour))
                          .str());
    // So that no constant is merged with another clique's.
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
