// SPDX-License-Identifier: GPL-2.0-only
// What the steps share.
#include "Hakc.h"

using namespace llvm;
using namespace hakc;

static constexpr StringLiteral CliqueAttribute = "hakc-clique";

Unit::Unit(Module &M, const Policy &Whole, StringRef Name)
    : M(M), Whole(Whole), Cliques(Whole.cliquesOf(Name)) {}

const Clique *Unit::cliqueOf(const GlobalObject &Symbol) const {
  const auto *F = dyn_cast<Function>(&Symbol);
  Attribute Found =
      F ? F->getFnAttribute(CliqueAttribute)
        : cast<GlobalVariable>(Symbol).getAttribute(CliqueAttribute);
  unsigned Index;
  if (!Found.isValid() || Found.getValueAsString().getAsInteger(10, Index))
    return nullptr;
  return Cliques[Index];
}

void Unit::setClique(GlobalObject &Symbol, const Clique &Holder) {
  std::string Index = std::to_string(find(Cliques, &Holder) - Cliques.begin());
  if (auto *F = dyn_cast<Function>(&Symbol))
    F->addFnAttr(CliqueAttribute, Index);
  else
    cast<GlobalVariable>(Symbol).addAttribute(CliqueAttribute, Index);
}

std::vector<Function *> Unit::functions() const {
  std::vector<Function *> Found;
  for (Function &F : M)
    if (cliqueOf(F))
      Found.push_back(&F);
  return Found;
}

Constant *Unit::makeConstant(Constant *Value) {
  return new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Value, "hakc");
}

Constant *Unit::descriptorOf(const Clique &One) {
  Constant *&Descriptor = Descriptors[&One];
  if (Descriptor)
    return Descriptor;
  IRBuilder<> B(M.getContext());
  std::vector<uint64_t> Entries;
  for (const Name &Callee : One.Parent->Calls)
    Entries.push_back(Whole.find(Callee.Text)->entryToken());
  Entries.push_back(0);
  return Descriptor = makeConstant(ConstantStruct::getAnon(
             {B.getInt64(One.signingToken()), B.getInt64(One.accessToken()),
              makeConstant(ConstantDataArray::get(M.getContext(), Entries)),
              makeConstant(ConstantDataArray::getString(M.getContext(),
                                                        One.fullName()))}));
}

void Unit::note(StringRef Kind, StringRef Text) {
  if (!isNoted(Kind, Text))
    M.getOrInsertNamedMetadata(("hakc." + Kind).str())
        ->addOperand(
            MDNode::get(M.getContext(), MDString::get(M.getContext(), Text)));
}

bool Unit::isNoted(StringRef Kind, StringRef Text) const {
  const NamedMDNode *Notes = M.getNamedMetadata("hakc." + Kind);
  return Notes && any_of(Notes->operands(), [&](const MDNode *One) {
           return cast<MDString>(One->getOperand(0))->getString() == Text;
         });
}

Value *hakc::emitCall(IRBuilder<> &B, StringRef Name,
                      ArrayRef<Value *> Arguments) {
  Module &M = *B.GetInsertBlock()->getModule();
  Function *Callee = M.getFunction(Name);
  if (!Callee) {
    SmallVector<Type *> Words(Arguments.size(), B.getInt64Ty());
    Callee = Function::Create(FunctionType::get(B.getInt64Ty(), Words, false),
                              GlobalValue::ExternalLinkage, Name, M);
    Callee->setDoesNotThrow();
    Callee->setDSOLocal(true);
  }
  SmallVector<Value *> Passed;
  for (auto [Given, Parameter] : zip(Arguments, Callee->args()))
    Passed.push_back(
        Given->getType()->isIntegerTy()
            ? B.CreateZExtOrTrunc(Given, Parameter.getType())
            : B.CreateBitOrPointerCast(Given, Parameter.getType()));
  return B.CreateCall(Callee, Passed);
}

Function *hakc::calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

std::vector<CallBase *> hakc::callsIn(Function &F) {
  std::vector<CallBase *> Found;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Found.push_back(Call);
  return Found;
}
