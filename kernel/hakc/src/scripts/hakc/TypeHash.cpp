// SPDX-License-Identifier: GPL-2.0-only
#include "TypeHash.h"

#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

static void describe(Type *T, raw_ostream &Out) {
  auto *Struct = dyn_cast<StructType>(T);
  if (T->isPointerTy()) {
    describe(T->getPointerElementType(), Out << '*');
  } else if (T->isFunctionTy() ||
             (Struct && Struct->isLiteral() && Struct->elements().empty())) {
    // clang writes {} for a function whose parameters it has yet to lay out.
    Out << "function";
  } else if (Struct && Struct->hasName()) {
    // The name is "struct.TAG", perhaps with ".NUMBER".
    Out << Struct->getName().split('.').second.split('.').first;
  } else if (T->isArrayTy()) {
    describe(T->getArrayElementType(), Out << T->getArrayNumElements() << 'x');
  } else if (!Struct) {
    Out << *T;
  }
}

uint32_t hakc::typeHash(FunctionType *T) {
  std::string Text = T->isVarArg() ? "..." : "";
  raw_string_ostream Out(Text);
  for (Type *Part : T->subtypes())
    describe(Part, Out << ',');
  // No instruction that a compiler emits has these four bits clear.
  return xxHash64(Out.str()) & ~(0xfU << 25);
}
