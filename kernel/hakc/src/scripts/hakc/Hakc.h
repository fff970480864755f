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
  void setClique(llvm::GlobalObject &Symbol, const Clique &Holder);

  /// The functions that have a clique.
  std::vector<llvm::Function *> functions() const;

  /// Its struct hakc_clique.
  llvm::Constant *descriptorOf(const Clique &One);
  llvm::Constant *descriptorOf(const llvm::Instruction &User) {
    return descriptorOf(*cliqueOf(*User.getFunction()));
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

// On each file, before and after it is optimised.
void keepNamedFunctions(Unit &File);
void markMembers(Unit &File);
void assignCliques(Unit &File);

// On the whole module.
void requireNamesFound(const Unit &Module);
void markVariables(Unit &Module);
void dropExposedMarks(Unit &Module);
void listImports(Unit &Module);
void makeGates(Unit &Module);
void checkAccesses(Unit &Module);
void adoptAllocations(Unit &Module);
void lowerMarks(Unit &Module);
void placeInSections(Unit &Module);
void writeReport(Unit &Module);

/// The signed form, if \p V is a pointer that was loaded signed.
llvm::Value *signedFormOf(llvm::Value *V);

/// Whether it has memory of a clique's colour, and not only a clique.
bool isColoured(const Unit &Module, const llvm::GlobalObject &Symbol);

/// Adds a table for the loader.
void addTable(Unit &Module, llvm::StringRef Section,
              llvm::ArrayRef<llvm::Constant *> Pointers);

} // namespace hakc

#endif
