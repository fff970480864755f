// SPDX-License-Identifier: GPL-2.0-only
// Keeps the type of each function and call, from its file until all are joined.
#include "Hakc.h"
#include "TypeHash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

static constexpr StringLiteral TypeAttribute = "hakc-type";

void hakc::noteTypes(Unit &File) {
  auto Noted = [&](FunctionType *T) {
    return Attribute::get(T->getContext(), TypeAttribute, utostr(typeHash(T)));
  };
  for (Function &F : File.M) {
    if (!F.isDeclaration())
      F.addFnAttr(Noted(F.getFunctionType()));
    for (CallBase *Call : callsIn(F))
      if (!Call->isInlineAsm() && !isa<IntrinsicInst>(Call))
        Call->addFnAttr(Noted(Call->getFunctionType()));
  }
}

static uint32_t typeIn(AttributeList Attributes) {
  return std::stoul(
      Attributes.getFnAttr(TypeAttribute).getValueAsString().str());
}

uint32_t hakc::typeCalledBy(const CallBase &Call) {
  return typeIn(Call.getAttributes());
}

uint32_t hakc::typeOf(const Function &F) { return typeIn(F.getAttributes()); }
