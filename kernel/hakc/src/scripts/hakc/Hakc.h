// SPDX-License-Identifier: GPL-2.0-only
// The steps of the instrumentation. Plugin.cpp gives their order.
#ifndef HAKC_HAKC_H
#define HAKC_HAKC_H

#include "Policy.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <map>

namespace hakc {

constexpr llvm::StringLiteral UncheckedAttribute = "hakc-unchecked";
constexpr llvm::StringLiteral GateAttribute = "hakc-gate";
constexpr llvm::StringLiteral HasGateAttribute = "hakc-has-gate";

/// A module of the kernel or one of its files, with its part of the policy.
class Unit {
public:
  Unit(llvm::Module &M, const Policy &Whole, llvm::StringRef Name);

  llvm::Module &M;
  const Policy &Whole;
  const std::vector<const Clique *> Cliques;

  /// For the report in .modinfo.
  std::map<std::string, unsigned> Counts;

  /// It is null for the kernel's, for the plugin's own, and for a string.
  const Clique *cliqueOf(const llvm::GlobalObject &Symbol) const;
  const Clique &cliqueOf(const llvm::Instruction &I) const {
    return *cliqueOf(*I.getFunction());
  }
  void setClique(llvm::GlobalObject &Symbol, const Clique &Holder);

  /// The functions that have a clique.
  std::vector<llvm::Function *> functions() const;

  /// The callee, if the call goes straight to it and through no gate.
  llvm::Function *innerCallee(const llvm::CallBase &Call) const;

  /// Its struct hakc_clique.
  llvm::Constant *descriptorOf(const Clique &One);
  llvm::Constant *descriptorOf(const llvm::Instruction &User) {
    return descriptorOf(cliqueOf(User));
  }
  llvm::Constant *makeConstant(llvm::Constant *Value);

  /// What one file has found, for when all are joined.
  void note(llvm::StringRef Kind, llvm::StringRef Text);
  bool isNoted(llvm::StringRef Kind, llvm::StringRef Text) const;

private:
  std::map<const Clique *, llvm::Constant *> Descriptors;
};

/// Calls a function of hakc_abi.h or of inline.c. Each value is one register.
llvm::Value *emitCall(llvm::IRBuilder<> &B, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::Value *> Arguments);

/// Through any cast. It is null for an indirect call and for assembly.
llvm::Function *calleeOf(const llvm::CallBase &Call);

std::vector<llvm::CallBase *> callsIn(llvm::Function &F);

/// The text, if \p V is the result of assembly.
llvm::Optional<llvm::StringRef> assemblyOf(const llvm::Value *V);

struct AssemblyOperands {
  llvm::SmallVector<llvm::Use *> Slots,
      Values; ///< In memory, and in registers.
  bool Writes;

  explicit AssemblyOperands(llvm::CallBase &Call);
};

/// The pointer that \p V is, perhaps as a number with flags in its low bits.
llvm::Value *asPointer(llvm::Value *V);

/// Whether it is a call that could free memory.
bool mayFree(const llvm::Instruction &I);

/// Whether it is a pointer, or has one anywhere inside.
bool hasPointers(llvm::Type *T);

/// A struct's name in C, or an empty one.
llvm::StringRef tagOf(llvm::Type *T);
llvm::StringRef pointeeOf(llvm::Value *Pointer);

bool isPerCPUVariable(const llvm::GlobalObject &Symbol);

// On each file, before and after it is optimised.
void readAnnotations(Unit &File);
void keepNamedFunctions(Unit &File);
void markMembers(Unit &File);
void annotateAccessors(Unit &File);
void assignCliques(Unit &File);
void noteTypes(Unit &File);

// On the whole module.
void requireNamesFound(const Unit &Module);
void requireAllocatorsKnown(const Unit &Module);
void markVariables(Unit &Module);
void dropExposedMarks(Unit &Module);
void listSymbols(Unit &Module);
void turnSumsIntoSteps(Unit &Module);
void makeGates(Unit &Module);
void checkAccesses(Unit &Module);
void adoptAllocations(Unit &Module);
void colourLinkedLocals(Unit &Module);
void dropAnnotations(Unit &Module);
void lowerMarks(Unit &Module);
void placeInSections(Unit &Module);
void writeReport(Unit &Module);

/// Whether it calls one of the plugin's own functions that are yet to be
/// lowered.
bool isMark(const llvm::CallBase &Call);

/// The signed form, if \p V is a pointer that was loaded signed.
llvm::Value *signedFormOf(llvm::Value *V);
bool isSigning(const llvm::CallBase &Call);

/// Has a gate check an argument, and pass it to its body with its colour.
void passWithColour(Unit &Module, llvm::Use &Operand);

/// The hash of the type that a function must have, to be called there.
uint32_t typeCalledBy(const llvm::CallBase &Call);
uint32_t typeOf(const llvm::Function &F);

/// Whether the result becomes the caller's clique's, or stays the kernel's.
bool isAdopted(const Unit &Module, const llvm::CallBase &Call);
bool isSharedAllocation(const llvm::CallBase &Call);
bool isPerCPUAllocation(const llvm::Value *V);

/// Whether it has memory of a clique's colour, and not only a clique.
bool isColoured(const Unit &Module, const llvm::GlobalObject &Symbol);

/// Adds a table for the loader.
void addTable(Unit &Module, llvm::StringRef Section,
              llvm::ArrayRef<llvm::Constant *> Pointers);

} // namespace hakc

#endif
