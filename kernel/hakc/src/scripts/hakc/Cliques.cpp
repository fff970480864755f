// SPDX-License-Identifier: GPL-2.0-only
// Gives each function and variable its clique.
#include "Hakc.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using namespace hakc;

static bool isNamedInPolicy(const Unit &File, StringRef Symbol) {
  return any_of(File.Cliques, [&](const Clique *One) {
    return contains(One->Symbols, Symbol) ||
           contains(One->Parent->Unchecked, Symbol) ||
           contains(One->Parent->Allocators, Symbol) ||
           contains(One->Parent->HandedBy, Symbol);
  });
}

static const Clique &holderOf(const Unit &File, StringRef Symbol) {
  StringRef Source = sys::path::filename(File.M.getSourceFileName());
  // A static variable of a function, or a part of a symbol, is "NAME.MORE".
  for (const Clique *One : File.Cliques)
    if (contains(One->Symbols, Symbol.split('.').first))
      return *One;
  for (const Clique *One : File.Cliques)
    if (contains(One->Files, Source))
      return *One;
  return **find_if(File.Cliques,
                   [](const Clique *One) { return One->TakesRest; });
}

/// Inlined, a function would run with its caller's rights. It gets its clique
/// now, since the optimiser may rename it.
void hakc::keepNamedFunctions(Unit &File) {
  File.note("file", sys::path::filename(File.M.getSourceFileName()));
  for (GlobalObject &Symbol : File.M.global_objects()) {
    if (!isNamedInPolicy(File, Symbol.getName()))
      continue;
    if (!Symbol.isDeclaration())
      File.note("defined", Symbol.getName());
    auto *F = dyn_cast<Function>(&Symbol);
    if (F && F->getReturnType()->isPointerTy())
      File.note("allocator", F->getName());
    if (F && !F->isDeclaration()) {
      File.note("function", F->getName());
      F->removeFnAttr(Attribute::AlwaysInline);
      F->addFnAttr(Attribute::NoInline);
      const Clique &Holder = holderOf(File, F->getName());
      File.setClique(*F, Holder);
      if (contains(Holder.Parent->Unchecked, F->getName()))
        F->addFnAttr(UncheckedAttribute);
    }
  }
}

static bool isPublic(const Unit &File, const GlobalObject &Symbol) {
  return isa<GlobalVariable>(Symbol) &&
         any_of(File.Cliques, [&](const Clique *One) {
           return contains(One->Parent->Public, Symbol.getName());
         });
}

void hakc::assignCliques(Unit &File) {
  for (GlobalObject &Symbol : File.M.global_objects()) {
    if (Symbol.isDeclaration() || Symbol.hasPrivateLinkage() ||
        Symbol.getName().startswith("llvm."))
      continue;
    if (isPublic(File, Symbol))
      File.note("public", Symbol.getName());
    else if (!File.cliqueOf(Symbol))
      File.setClique(Symbol, holderOf(File, Symbol.getName()));
  }
}

void hakc::requireNamesFound(const Unit &Module) {
  for (const Clique *One : Module.Cliques) {
    const Compartment &Owner = *One->Parent;
    auto Require = [&](const Names &All, StringRef Kind, StringRef Verb) {
      for (const Name &Wanted : All)
        if (!Module.isNoted(Kind, Wanted.Text) &&
            !contains(Owner.MayBeAbsent, Wanted.Text))
          refuse(Wanted.Place, "the module " + Owner.Module.Text + " " + Verb +
                                   " '" + Wanted.Text + "' in this " +
                                   "configuration. Correct it, remove it, or "
                                   "list it in `optional`.");
    };
    Require(One->Files, "file", "has no file");
    Require(One->Symbols, "defined", "defines no symbol");
    Require(Owner.Public, "public", "defines no variable");
    Require(Owner.Unchecked, "function", "defines no function");
    Require(Owner.Allocators, "allocator", "gets no pointer from a function");
    Require(Owner.HandedBy, "allocator", "gets no pointer from a function");
    Require(Owner.HandedIn, "handed_in", "loads no pointer from a struct");
    Require(Owner.Signed, "struct",
            "uses no pointer that is a member of struct");
  }
}
