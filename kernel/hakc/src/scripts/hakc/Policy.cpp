// SPDX-License-Identifier: GPL-2.0-only
// What a policy means, and what makes one valid.
#include "Policy.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <climits>
#include <unistd.h>

using namespace llvm;
using namespace hakc;

static constexpr unsigned MostCliques = HAKC_KERNEL_COLOUR - 1;

bool hakc::contains(const Names &All, StringRef Text) {
  return any_of(All, [&](const Name &One) { return One.Text == Text; });
}

void hakc::refuse(StringRef Place, const Twine &Why) {
  errs() << Place << ": error: " << Why << "\n";
  _exit(1);
}

std::string Clique::fullName() const {
  return Parent->Name.Text + "." + Name.Text;
}

uint64_t Clique::signingToken() const {
  return HAKC_TOKEN(Parent->Number, 1U << Colour);
}

bool Clique::mayAccess(const Clique &Other) const {
  return Parent == Other.Parent &&
         (this == &Other || contains(Access, Other.Name.Text));
}

uint64_t Clique::accessToken() const {
  uint64_t Token = 0;
  for (const Clique &Other : Parent->Cliques)
    Token |= mayAccess(Other) ? Other.signingToken() : 0;
  return Token;
}

uint64_t Clique::ownColours() const {
  uint64_t Bits = 0;
  for (const Clique &Other : Parent->Cliques)
    Bits |= uint64_t(mayAccess(Other) && Other.HasColourAlone) << Other.Colour;
  return Bits;
}

uint64_t Clique::quickColours() const {
  unsigned First = Parent->GrantColour;
  uint64_t Granted = First ? 1U << First | 1U << (First + HAKC_RAW_COLOUR) : 0;
  uint64_t Quick = ownColours() | Granted;
  // The fast paths are shortest for exactly these, and an unused one does no
  // harm.
  const uint64_t FourToSeven = 0xf0;
  uint64_t Padded = Quick | (Parent->UnusedColours & FourToSeven);
  return First == 4 && Padded == FourToSeven ? Padded : Quick;
}

uint64_t Clique::harmlessColours() const {
  unsigned First = Parent->GrantColour;
  uint64_t Raw = First ? 1U << (First + HAKC_RAW_COLOUR) : 0;
  return (accessToken() & HAKC_COLOUR_BITS) | Raw | 1U << HAKC_KERNEL_COLOUR;
}

uint64_t Compartment::entryToken() const {
  uint64_t Token = 0;
  for (const Clique &One : Cliques)
    Token |= One.IsEntry ? One.signingToken() : 0;
  return Token;
}

const Compartment *Policy::find(StringRef Name) const {
  for (const Compartment &One : Compartments)
    if (One.Name.Text == Name)
      return &One;
  return nullptr;
}

std::vector<const Clique *> Policy::cliquesOf(StringRef Module) const {
  std::vector<const Clique *> Found;
  for (const Compartment &Owner : Compartments)
    if (Owner.Module.Text == Module)
      for (const Clique &One : Owner.Cliques)
        Found.push_back(&One);
  return Found;
}

static void checkCliques(const Compartment &Owner) {
  if (Owner.Cliques.empty() || Owner.Cliques.size() > MostCliques)
    refuse(Owner.Name.Place,
           "'" + Owner.Name.Text + "' has " + Twine(Owner.Cliques.size()) +
               " cliques, and may have 1 to " + Twine(MostCliques) +
               ", as two of the 16 colours are the kernel's. For more, make "
               "another compartment.");
  for (const Clique &One : Owner.Cliques) {
    if (One.Files.empty() && One.Symbols.empty() && !One.TakesRest)
      refuse(One.Name.Place, "'" + One.Name.Text + "' holds nothing. Give it " +
                                 "`files`, `symbols` or `rest: true`.");
    for (const Name &Wanted : One.Access)
      if (none_of(Owner.Cliques, [&](const Clique &Other) {
            return Other.Name.Text == Wanted.Text;
          }))
        refuse(Wanted.Place, "'" + Owner.Name.Text + "' has no clique '" +
                                 Wanted.Text +
                                 "'. For another compartment, use `calls`.");
  }
}

static void checkCalls(const Policy &Whole, const Compartment &Caller) {
  for (const Name &Wanted : Caller.Calls) {
    const Compartment *Callee = Whole.find(Wanted.Text);
    if (!Callee)
      refuse(Wanted.Place, "there is no compartment '" + Wanted.Text +
                               "'. The kernel, and a module that is in no " +
                               "compartment, need not be listed.");
    if (!Callee->entryToken())
      refuse(Wanted.Place, "nothing in '" + Wanted.Text + "' can be called. " +
                               "Give one of its cliques `entry: true`.");
  }
}

static void checkPartition(const Policy &Whole, const Name &Module) {
  StringMap<const Clique *> Holders;
  auto Claim = [&](const Name &Part, const Clique *Holder) {
    if (!Holders.try_emplace(Part.Text, Holder).second)
      refuse(Part.Place, "'" + Part.Text + "' is already in " +
                             Holders[Part.Text]->fullName() +
                             ". List it only once.");
  };
  std::string Rest = "the rest of " + Module.Text;
  for (const Clique *One : Whole.cliquesOf(Module.Text)) {
    for (const Name &Part : concat<const Name>(One->Files, One->Symbols))
      Claim(Part, One);
    if (One->TakesRest)
      Claim({Rest, One->Name.Place}, One);
  }
  if (!Holders.count(Rest))
    refuse(Module.Place, "no clique takes what the others leave of '" +
                             Module.Text + "'. Give one `rest: true`.");
}

using Tally = std::array<unsigned, HAKC_COLOURS>;

/// How many colours would be left if each clique had one alone.
static int spareColours(const Policy &Whole, const Tally &Uses) {
  int Spare = count(makeArrayRef(Uses).slice(1, MostCliques), 0U);
  for (const Compartment &Owner : Whole.Compartments)
    Spare -= count_if(Owner.Cliques, [](auto &One) { return !One.Colour; });
  return Spare;
}

/// A check is quickest for the colours 4 to 7, so the first compartment gets
/// them.
static void giveGrantColours(Compartment &Owner, Tally &Uses) {
  for (unsigned First : {4, 8, 1, 5, 9, 12})
    if (!Owner.GrantColour && !Uses[First] && !Uses[First + HAKC_RAW_COLOUR]) {
      Owner.GrantColour = First;
      Uses[First] = Uses[First + HAKC_RAW_COLOUR] = UINT_MAX;
    }
}

/// The least used, so that compartments share a colour only when they must.
static void giveColours(Compartment &Owner, Tally &Uses) {
  auto Rank = [&](unsigned Colour) {
    return std::make_pair(Uses[Colour], Colour ^ Owner.GrantColour);
  };
  bool IsTaken[HAKC_COLOURS] = {};
  for (const Clique &One : Owner.Cliques)
    if (One.Colour && std::exchange(IsTaken[One.Colour], true))
      refuse(One.Name.Place, "another clique of '" + Owner.Name.Text +
                                 "' has the colour " + Twine(One.Colour) +
                                 ". Leave `colour` out to get a free one.");
  for (Clique &One : Owner.Cliques) {
    if (One.Colour)
      continue;
    for (unsigned Colour = 1; Colour <= MostCliques; ++Colour)
      if (!IsTaken[Colour] && (!One.Colour || Rank(Colour) < Rank(One.Colour)))
        One.Colour = Colour;
    IsTaken[One.Colour] = true;
    ++Uses[One.Colour];
  }
}

void hakc::completePolicy(Policy &Whole) {
  Tally Uses{};
  for (const Compartment &Owner : Whole.Compartments)
    for (const Clique &One : Owner.Cliques)
      ++Uses[One.Colour];
  int Spare = spareColours(Whole, Uses);
  for (Compartment &One : Whole.Compartments) {
    if (const Compartment *First = Whole.find(One.Name.Text); First != &One)
      refuse(One.Name.Place, "'" + One.Name.Text + "' is already declared at " +
                                 First->Name.Place + ". Rename one of them.");
    if (One.Number > HAKC_MAX_COMPARTMENTS)
      refuse(One.Name.Place, "there may be at most " +
                                 Twine(HAKC_MAX_COMPARTMENTS) +
                                 " compartments.");
    checkCliques(One);
    if (Spare >= 2)
      giveGrantColours(One, Uses);
    Spare -= One.GrantColour ? 2 : 0;
    giveColours(One, Uses);
  }
  for (Compartment &One : Whole.Compartments) {
    for (Clique &Part : One.Cliques)
      Part.HasColourAlone = Uses[Part.Colour] == 1;
    for (unsigned Colour = 1; Colour <= MostCliques; ++Colour)
      One.UnusedColours |= !Uses[Colour] << Colour;
    checkCalls(Whole, One);
    checkPartition(Whole, One.Module);
  }
}
