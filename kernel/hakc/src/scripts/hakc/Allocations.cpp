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

/// These the kernel shares out or hands on, so they keep its colour.
static const StringSet<> SharedAllocators = {"__alloc_pages_nodemask",
                                             "alloc_pages_current",
                                             "__get_free_pages",
                                             "get_zeroed_page",
                                             "__alloc_percpu",
                                             "__alloc_percpu_gfp",
                                             "__alloc_skb",
                                             "sock_alloc_send_skb",
                                             "sock_wmalloc",
                                             "skb_clone",
                                             "skb_copy",
                                             "sk_alloc",
                                             "dst_alloc",
                                             "alloc_netdev_mqs"};

/// Only whole blocks have a colour.
static void alignCache(CallBase &Create) {
  IRBuilder<> B(&Create);
  Value *Wanted = Create.getArgOperand(2);
  Create.setArgOperand(2, B.CreateBinaryIntrinsic(Intrinsic::umax, Wanted,
                                                  B.getInt32(HAKC_BLOCK)));
}

void hakc::adoptAllocations(Unit &Module) {
  for (Function *F : Module.functions()) {
    const Names &Listed = Module.cliqueOf(*F)->Parent->Allocators;
    for (CallBase *Call : callsIn(*F)) {
      Function *Callee = calleeOf(*Call);
      StringRef Name = Callee ? Callee->getName().split('.').first : "";
      if (Name == "kmem_cache_create" || Name == "kmem_cache_create_usercopy")
        alignCache(*Call);
      if (!Call->getType()->isPointerTy())
        continue;
      if (!Allocators.count(Name) && !contains(Listed, Name)) {
        Module.Counts["allocations_shared"] += SharedAllocators.count(Name);
        continue;
      }
      ++Module.Counts["allocations_coloured"];
      IRBuilder<> B(Call->getNextNode());
      emitCall(B, "__hakc_adopt", {Call, Module.descriptorOf(*Call)});
    }
  }
}
