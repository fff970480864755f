// SPDX-License-Identifier: MIT
// The steps of the instrumentation. Plugin.cpp gives their order.
#ifndef CAPACITY_CAPACITY_H
#define CAPACITY_CAPACITY_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

namespace capacity {

constexpr llvm::StringLiteral PrivateFrame = "capacity.private_frame";
constexpr llvm::StringLiteral UncheckedCalls = "capacity.unchecked_calls";

/// The addresses of pointers that the source has annotated.
struct Annotations {
  llvm::SmallPtrSet<llvm::Instruction *, 8> Private; ///< Loads, by DOM_PRIV.
  llvm::SmallPtrSet<llvm::Instruction *, 8> Raw; ///< Accesses, by CAPAC_RAW.
};

/// Until they are lowered, these are calls, which the optimizer may share,
/// hoist or drop, but not move past a change of domain.
enum class Mark { Sign, Authenticate, RequireOwn };

llvm::Value *emitMark(llvm::IRBuilder<> &B, Mark Kind, llvm::Value *Pointer);
void markResult(llvm::Instruction &I, Mark Kind);
llvm::Optional<Mark> markOf(const llvm::Value *V);

void reject(const llvm::Function &F, const llvm::Twine &Why);

Annotations takeAnnotations(llvm::Module &M);
void markPointers(llvm::Function &F, const Annotations &Annotated);
void spreadPrivacy(llvm::Function &F);
void listGlobalPointers(llvm::Module &M);
bool foldMarks(llvm::Function &F);
void lowerMarks(llvm::Function &F);
void tagPrivateFrame(llvm::Function &F);
void checkIndirectCalls(llvm::Function &F);

llvm::Pass *createSpillPass();
llvm::Pass *createReturnPass();

} // namespace capacity

#endif
