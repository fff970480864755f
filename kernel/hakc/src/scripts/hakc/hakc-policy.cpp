// SPDX-License-Identifier: GPL-2.0-only
// Validates a policy, and prints each clique's numbers as the kernel logs them.
#include "Policy.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace hakc;

static void printCliques(const Policy &Whole) {
  for (const Compartment &Owner : Whole.Compartments)
    for (const Clique &One : Owner.Cliques)
      outs() << One.fullName() << ": colour " << One.Colour
             << " of compartment " << Owner.Number << ", access token "
             << format_hex(One.accessToken(), 0) << ", grants in colour "
             << Owner.GrantColour << ", quick colours "
             << format_hex(One.quickColours(), 0) << "\n";
}

static void printModules(const Policy &Whole) {
  for (const Compartment &One : Whole.Compartments)
    outs() << "hakc-modules += " << One.Module.Text << "\n";
}

/// A misspelt or built-in module would otherwise run with no check.
static void requireBuilt(const Policy &Whole, StringRef ModulesOrder) {
  auto Content = MemoryBuffer::getFile(ModulesOrder);
  if (!Content)
    refuse(ModulesOrder, Content.getError().message());
  std::string Built = (*Content)->getBuffer().str();
  std::replace(Built.begin(), Built.end(), '-', '_');
  for (const Compartment &One : Whole.Compartments)
    if (!StringRef(Built).contains("/" + One.Module.Text + ".ko"))
      refuse(One.Module.Place, "no module '" + One.Module.Text +
                                   "' is built. Set its option to =m, or "
                                   "correct its name.");
}

int main(int Count, char **Arguments) {
  StringRef Option = Count > 2 ? Arguments[2] : "";
  if (Count != (Option == "--built" ? 4 : Option == "--make" ? 3 : 2)) {
    errs() << "usage: hakc-policy FOLDER [--make | --built modules.order]\n";
    return 2;
  }
  Policy Whole;
  readPolicy(Arguments[1], Whole);
  if (Option == "--built")
    requireBuilt(Whole, Arguments[3]);
  else if (Option == "--make")
    printModules(Whole);
  else
    printCliques(Whole);
}
