// SPDX-License-Identifier: GPL-2.0-only
#include "Buffers.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

static constexpr bool Fills = true;

static const StringMap<Buffers> KernelFunctions = {
    {"memcpy", {0b11, 2, Fills}},
    {"memmove", {0b11, 2, Fills}},
    {"memset", {0b1, 2, Fills}},
    {"memcmp", {0b11, 2}},
    {"bcmp", {0b11, 2}},
    {"kmemdup", {0b1, 1}},
    {"strncpy", {0b1, 2, Fills}},
    {"strlcpy", {0b1, 2, Fills}},
    {"strscpy", {0b1, 2, Fills}},
    {"__arch_copy_from_user", {0b1, 2, Fills}},
    {"_copy_from_user", {0b1, 2, Fills}},
    {"__arch_copy_to_user", {0b10, 2}},
    {"_copy_to_user", {0b10, 2}},
    {"_copy_from_iter", {0b1, 1, Fills}},
    {"_copy_from_iter_full", {0b1, 1, Fills}},
    {"_copy_to_iter", {0b1, 1}},
    {"put_cmsg", {0b10000, 3}},
    {"nla_memcpy", {0b1, 2, Fills}},
    {"nla_put", {0b1000, 2}},
    {"skb_copy_bits", {0b100, 3, Fills}},
    {"skb_store_bits", {0b100, 3}},
    {"kfree", {0b1, None}},
    {"kvfree", {0b1, None}},
    {"vfree", {0b1, None}},
    {"kfree_sensitive", {0b1, None}},
    {"krealloc", {0b1, None}},
    {"kvfree_call_rcu", {0b1, None}},
    {"kmem_cache_free", {0b10, None}},
    {"sock_kfree_s", {0b10, None}}};

static StringRef nameOf(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return isa<MemTransferInst>(Call) ? "memcpy"
         : isa<MemSetInst>(Call)    ? "memset"
         : Callee                   ? Callee->getName()
                                    : "";
}

Buffers hakc::buffersOf(const CallBase &Call) {
  return KernelFunctions.lookup(nameOf(Call));
}

bool hakc::isFilledBy(const CallBase &Call, const Use &Argument) {
  Buffers Known = buffersOf(Call);
  auto *Byte = nameOf(Call) == "memset"
                   ? dyn_cast<Constant>(Call.getArgOperand(1))
                   : nullptr;
  return Known.FillsFirst && !(Byte && Byte->isNullValue()) &&
         Argument.getOperandNo() == countTrailingZeros(Known.Arguments);
}

bool hakc::writesRaw(const CallBase &Call, const Use &Argument) {
  return isFilledBy(Call, Argument) &&
         !(nameOf(Call).startswith("mem") &&
           isa<ConstantInt>(Call.getArgOperand(2)));
}
