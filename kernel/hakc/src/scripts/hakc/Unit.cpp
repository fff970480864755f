// SPDX-License-Identifier: GPL-2.0-only
// What the steps share.
#include "Hakc.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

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

Function *Unit::innerCallee(const CallBase &Call) const {
  Function *Callee = calleeOf(Call);
  const Clique *Caller = cliqueOf(*Call.getFunction());
  const Clique *Holder = Callee ? cliqueOf(*Callee) : nullptr;
  return Caller && Holder && Caller->mayAccess(*Holder) ? Callee : nullptr;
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
              B.getInt64(One.Parent->GrantColour),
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

Optional<StringRef> hakc::assemblyOf(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  if (!Call || !Call->isInlineAsm())
    return None;
  return StringRef(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
}

AssemblyOperands::AssemblyOperands(CallBase &Call) {
  for (Use &Operand : Call.args()) {
    bool IsSlot =
        Call.getAttributes().getParamElementType(Operand.getOperandNo());
    (IsSlot ? Slots : Values).push_back(&Operand);
  }
  // An atomic operation also takes the address of its slot in a register.
  erase_if(Values, [&](Use *Value) {
    return any_of(Slots, [&](Use *Slot) {
      return (*Slot)->stripPointerCasts() == (*Value)->stripPointerCasts();
    });
  });
  StringRef Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->getConstraintString();
  Writes = !Slots.empty() && Constraints.contains("=*");
}

Value *hakc::asPointer(Value *V) {
  using namespace PatternMatch;
  Value *Inner;
  if (match(V, m_Or(m_Value(Inner), m_ConstantInt())))
    V = Inner;
  if (V->getType()->isIntegerTy(64) && match(V, m_PtrToInt(m_Value(Inner))))
    return Inner;
  return V->getType()->isPointerTy() ? V : nullptr;
}

bool hakc::mayFree(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->isInlineAsm() || isa<IntrinsicInst>(Call) ||
      Call->onlyReadsMemory() || Call->hasFnAttr(Attribute::NoFree))
    return false;
  const Function *Callee = calleeOf(*Call);
  return !Callee || !Callee->getName().startswith("__hakc_");
}

bool hakc::hasPointers(Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), hasPointers);
}

/// Joining files may add ".NUMBER" to the name.
StringRef hakc::tagOf(Type *T) {
  auto *Struct = dyn_cast<StructType>(T);
  StringRef Name = Struct && Struct->hasName() ? Struct->getName() : "";
  return Name.consume_front("struct.") ? Name.split('.').first : "";
}

StringRef hakc::pointeeOf(Value *Pointer) {
  Type *T = Pointer->getType();
  return T->isPointerTy() ? tagOf(T->getPointerElementType()) : "";
}

bool hakc::isPerCPUVariable(const GlobalObject &Symbol) {
  return Symbol.getSection().startswith(".data..percpu");
}
