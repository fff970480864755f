// SPDX-License-Identifier: GPL-2.0-only
// Hands each allocation to the clique that makes it.
#include "Hakc.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace hakc;

/// What kmalloc() and its relatives call, once they have been inlined.
static const StringSet<> Allocators = {"__kmalloc",
                                       "__kmalloc_node",
                                       "__kmalloc_track_caller",
                                       "__kmalloc_node_track_caller",
                                       "kmalloc_order",
                                       "kmalloc_order_trace",
                                       "kmem_cache_alloc",
                                       "kmem_cache_alloc_node",
                                       "kmem_cache_alloc_trace",
                                       "kmem_cache_alloc_node_trace",
                                       "krealloc",
                                       "devm_kmalloc",
                                       "devm_kmemdup",
                                       "devm_kstrdup",
                                       "devm_kasprintf",
                                       "kmemdup",
                                       "kmemdup_nul",
                                       "kstrdup",
                                       "kstrndup",
                                       "kasprintf",
                                       "kvasprintf",
                                       "memdup_user",
                                       "memdup_user_nul",
                                       "vmemdup_user",
                                       "nla_strdup",
                                       "sock_kmalloc",
                                       "kvmalloc_node",
                                       "__vmalloc",
                                       "vmalloc",
                                       "vmalloc_node",
                                       "vzalloc",
                                       "vzalloc_node"};

/// These the kernel shares out or hands on, so they stay its own and are
/// granted.
static const StringSet<> SharedAllocators = {"__alloc_pages_nodemask",
                                             "alloc_pages_current",
                                             "__get_free_pages",
                                             "get_zeroed_page",
                                             "alloc_pages_exact",
                                             "page_frag_alloc",
                                             "napi_alloc_frag",
                                             "netdev_alloc_frag",
                                             "__alloc_skb",
                                             "sock_alloc_send_skb",
                                             "sock_wmalloc",
                                             "skb_clone",
                                             "skb_copy",
                                             "sk_alloc",
                                             "dst_alloc",
                                             "alloc_netdev_mqs"};

static const StringSet<> PerCPUAllocators = {
    "__alloc_percpu", "__alloc_percpu_gfp", "__devm_alloc_percpu"};

static StringRef nameOf(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee ? Callee->getName().split('.').first : "";
}

bool hakc::isPerCPUAllocation(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  return Call && PerCPUAllocators.count(nameOf(*Call));
}

bool hakc::isSharedAllocation(const CallBase &Call) {
  return SharedAllocators.count(nameOf(Call));
}

bool hakc::isAdopted(const Unit &Module, const CallBase &Call) {
  const Compartment &Caller = *Module.cliqueOf(Call).Parent;
  StringRef Name = nameOf(Call);
  if (!Call.getType()->isPointerTy() || contains(Caller.HandedBy, Name))
    return false;
  return Allocators.count(Name) || PerCPUAllocators.count(Name) ||
         contains(Caller.Allocators, Name);
}

/// A typed result, such as a packet or a device, is the kernel's by its nature.
static bool looksLikeAllocator(const Function &Callee) {
  StringRef Name = Callee.getName();
  return Callee.isDeclaration() &&
         Callee.getReturnType() == Type::getInt8PtrTy(Callee.getContext()) &&
         (Callee.returnDoesNotAlias() ||
          Callee.hasFnAttribute(Attribute::AllocSize) ||
          Name.contains("alloc") || Name.contains("dup"));
}

/// Its result would work, as a grant. But every pointer that the compartment
/// found in it would then be taken for one that the kernel had handed over.
void hakc::requireAllocatorsKnown(const Unit &Module) {
  for (Function *F : Module.functions()) {
    const Compartment &Caller = *Module.cliqueOf(*F)->Parent;
    for (CallBase *Call : callsIn(*F)) {
      const Function *Callee = calleeOf(*Call);
      if (Callee && !isMark(*Call) && looksLikeAllocator(*Callee) &&
          !isAdopted(Module, *Call) && !isSharedAllocation(*Call) &&
          !contains(Caller.HandedBy, Callee->getName()))
        refuse(Caller.Name.Place,
               "'" + F->getName() + "' calls '" + Callee->getName() +
                   "', which looks like an allocator. List it in `allocators` "
                   "to make its result the clique's, or in `handed_by` if "
                   "that must stay the kernel's.");
    }
  }
}

void hakc::adoptAllocations(Unit &Module) {
  for (Function *F : Module.functions())
    for (CallBase *Call : callsIn(*F)) {
      Module.Counts["allocations_shared"] += isSharedAllocation(*Call);
      if (!isAdopted(Module, *Call))
        continue;
      ++Module.Counts["allocations_coloured"];
      IRBuilder<> B(Call->getNextNode());
      emitCall(
          B, isPerCPUAllocation(Call) ? "__hakc_adopt_per_cpu" : "__hakc_adopt",
          {Call, Module.descriptorOf(*Call)});
    }
}
