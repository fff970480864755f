// SPDX-License-Identifier: GPL-2.0-only
// The compartments that the files hakc/*.yaml declare.
#ifndef HAKC_POLICY_H
#define HAKC_POLICY_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <deque>
#include <vector>

extern "C" {
#include "../../include/linux/hakc_abi.h"
}

namespace hakc {

/// A word of a policy.
struct Name {
  std::string Text, Place; ///< The place is "FILE:LINE".
};
using Names = std::vector<Name>;

bool contains(const Names &All, llvm::StringRef Text);

/// Prints the place and the reason, and ends the program.
[[noreturn]] void refuse(llvm::StringRef Place, const llvm::Twine &Why);

struct Compartment;

struct Clique {
  const Compartment *Parent;
  hakc::Name Name;
  Names Files, Symbols, Access;
  bool TakesRest = false, IsEntry = false;
  unsigned Colour = 0;
  bool HasColourAlone = false; ///< No other clique of the policy has it.

  std::string fullName() const;
  uint64_t signingToken() const;
  uint64_t accessToken() const;

  /// A bit for each colour that, by itself, shows memory to be open to it.
  uint64_t ownColours() const;
  /// The same, with the colours of what its compartment has been granted.
  uint64_t quickColours() const;
  /// Those of memory in which a raw write need not be noted.
  uint64_t harmlessColours() const;
  bool mayAccess(const Clique &Other) const;
};

struct Compartment {
  hakc::Name Name, Module;
  unsigned Number;
  std::deque<Clique> Cliques;
  Names Calls, Signed, Public, Allocators, HandedBy, HandedIn, Unchecked;
  Names MayBeAbsent;          ///< Those that only some configurations have.
  unsigned UnusedColours = 0; ///< A bit for each that no memory ever has.
  unsigned GrantColour = HAKC_SHARED_COLOUR; ///< As in struct hakc_clique.

  uint64_t entryToken() const;
};

struct Policy {
  std::deque<Compartment> Compartments;

  const Compartment *find(llvm::StringRef Name) const;
  std::vector<const Clique *> cliquesOf(llvm::StringRef Module) const;
};

/// Reads and validates every file of a folder, in the order of their names.
void readPolicy(llvm::StringRef Folder, Policy &Result);

/// Refuses what no module could satisfy, and gives each clique a colour.
void completePolicy(Policy &Whole);

} // namespace hakc

#endif
