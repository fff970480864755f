// SPDX-License-Identifier: GPL-2.0-only
// The syntax of a policy. LLVM's parser gives each node once, in order.
#include "Policy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace hakc;

namespace {

class Reader {
  std::string File;
  SourceMgr Source;

  using Visit = function_ref<void(const Name &Key, yaml::Node *Value)>;

  std::string placeOf(const yaml::Node *Node) {
    SMLoc Start = Node->getSourceRange().Start;
    return File + ":" +
           utostr(Start.isValid() ? Source.FindLineNumber(Start) : 1);
  }

  Name text(yaml::Node *Node, const Name &Key, StringRef Wanted) {
    SmallString<64> Storage;
    if (auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node))
      return {Scalar->getValue(Storage).str(), placeOf(Node)};
    if (auto *Block = dyn_cast_or_null<yaml::BlockScalarNode>(Node))
      return {Block->getValue().str(), Key.Place};
    refuse(Key.Place, "`" + Key.Text + "` must have " + Wanted + ".");
  }

  Name word(yaml::Node *Node, const Name &Key, StringRef Marks = "_-") {
    Name Found = text(Node, Key, "a name here");
    if (Found.Text.empty() || !all_of(Found.Text, [&](char C) {
          return isAlnum(C) || Marks.contains(C);
        }))
      refuse(Found.Place, "'" + Found.Text + "' is no name for `" + Key.Text +
                              "`. Use letters, digits and any of \"" + Marks +
                              "\".");
    return Found;
  }

  Names words(yaml::Node *Node, const Name &Key, StringRef Marks = "_-") {
    auto *List = dyn_cast_or_null<yaml::SequenceNode>(Node);
    if (!List)
      return {word(Node, Key, Marks)};
    Names Found;
    for (yaml::Node &Item : *List)
      Found.push_back(word(&Item, Key, Marks));
    return Found;
  }

  bool flag(yaml::Node *Node, const Name &Key) {
    std::string Value = text(Node, Key, "true or false").Text;
    if (Value != "true" && Value != "false")
      refuse(Key.Place, "`" + Key.Text + "` must have true or false.");
    return Value == "true";
  }

  void forEachKey(yaml::Node *Node, const Name &Of, Visit Each) {
    auto *Mapping = dyn_cast_or_null<yaml::MappingNode>(Node);
    if (!Mapping)
      refuse(Of.Place, "`" + Of.Text + "` must have lines of `key: value`.");
    StringSet<> Seen;
    for (yaml::KeyValueNode &Pair : *Mapping) {
      Name Key = word(Pair.getKey(), Of);
      if (!Seen.insert(Key.Text).second)
        refuse(Key.Place, "'" + Key.Text + "' comes twice. Remove one.");
      Each(Key, Pair.getValue());
    }
  }

  [[noreturn]] static void unknown(const Name &Key, StringRef Known) {
    refuse(Key.Place, "unknown key '" + Key.Text + "'. Use " + Known + ".");
  }

  void readClique(Clique &Into, const Name &Key, yaml::Node *Value) {
    if (Key.Text == "files")
      Into.Files = words(Value, Key, "_-.");
    else if (Key.Text == "symbols")
      Into.Symbols = words(Value, Key, "_");
    else if (Key.Text == "access")
      Into.Access = words(Value, Key);
    else if (Key.Text == "rest")
      Into.TakesRest = flag(Value, Key);
    else if (Key.Text == "entry")
      Into.IsEntry = flag(Value, Key);
    else if (Key.Text != "colour")
      unknown(Key, "files, symbols, rest, access, entry or colour");
    else if (!to_integer(text(Value, Key, "a number").Text, Into.Colour, 10) ||
             !Into.Colour || Into.Colour >= HAKC_KERNEL_COLOUR)
      refuse(Key.Place,
             "`colour` must be from 1 to 14. 0 and 15 are the kernel's.");
  }

  void readCompartment(Compartment &Into, const Name &Key, yaml::Node *Value) {
    if (Key.Text == "module")
      Into.Module = word(Value, Key);
    else if (Key.Text == "calls")
      Into.Calls = words(Value, Key);
    else if (Key.Text == "signed")
      Into.Signed = words(Value, Key, "_");
    else if (Key.Text == "public")
      Into.Public = words(Value, Key, "_");
    else if (Key.Text == "allocators")
      Into.Allocators = words(Value, Key, "_");
    else if (Key.Text == "handed_by")
      Into.HandedBy = words(Value, Key, "_");
    else if (Key.Text == "handed_in")
      Into.HandedIn = words(Value, Key, "_");
    else if (Key.Text == "optional")
      Into.MayBeAbsent = words(Value, Key, "_-.");
    else if (Key.Text == "unchecked")
      forEachKey(Value, Key, [&](const Name &Function, yaml::Node *Reason) {
        if (text(Reason, Function, "its reason").Text.empty())
          refuse(Function.Place,
                 "`" + Function.Text + "` must have its reason.");
        Into.Unchecked.push_back(Function);
      });
    else if (Key.Text == "cliques")
      forEachKey(Value, Key, [&](const Name &Title, yaml::Node *Body) {
        Clique &One = Into.Cliques.emplace_back();
        One.Parent = &Into;
        One.Name = Title;
        forEachKey(Body, Title, [&](const Name &Field, yaml::Node *Content) {
          readClique(One, Field, Content);
        });
      });
    else
      unknown(Key, "module, cliques, calls, signed, public, allocators, "
                   "handed_by, handed_in, unchecked or optional");
  }

  void readCompartments(Policy &Into, const Name &Key, yaml::Node *Value) {
    if (Key.Text != "compartments")
      unknown(Key, "compartments");
    forEachKey(Value, Key, [&](const Name &Title, yaml::Node *Body) {
      Compartment &One = Into.Compartments.emplace_back();
      One.Name = One.Module = Title;
      One.Number = Into.Compartments.size();
      forEachKey(Body, Title, [&](const Name &Field, yaml::Node *Content) {
        readCompartment(One, Field, Content);
      });
      std::replace(One.Module.Text.begin(), One.Module.Text.end(), '-', '_');
    });
  }

public:
  explicit Reader(StringRef File) : File(File) {
    Source.setDiagHandler([](const SMDiagnostic &Fault, void *) {
      refuse((Fault.getFilename() + ":" + Twine(Fault.getLineNo())).str(),
             "this is not YAML: " + Fault.getMessage());
    });
  }

  void readInto(Policy &Whole) {
    auto Content = MemoryBuffer::getFile(File);
    if (!Content)
      refuse(File, Content.getError().message());
    StringRef Bytes = (*Content)->getBuffer();
    if (Bytes.contains('\0'))
      refuse(File, "this is not text. Save it as UTF-8.");
    size_t Before = Whole.Compartments.size();
    yaml::Stream Documents((*Content)->getMemBufferRef(), Source);
    for (yaml::Document &One : Documents)
      if (!isa_and_nonnull<yaml::NullNode>(One.getRoot()))
        forEachKey(One.getRoot(),
                   {sys::path::filename(File).str(), File + ":1"},
                   [&](const Name &Key, yaml::Node *Value) {
                     readCompartments(Whole, Key, Value);
                   });
    if (Whole.Compartments.size() == Before)
      refuse(File, "it declares nothing. Begin it with `compartments:`.");
  }
};

} // namespace

void hakc::readPolicy(StringRef Folder, Policy &Result) {
  std::vector<std::string> Files;
  std::error_code Fault;
  for (sys::fs::directory_iterator Entry(Folder, Fault), End;
       !Fault && Entry != End; Entry.increment(Fault)) {
    StringRef Path = Entry->path();
    if (Path.endswith(".yaml"))
      Files.push_back(Path.str());
    else if (Path.endswith(".yml") || Path.endswith_insensitive(".yaml"))
      refuse(Path, "a policy's name must end in .yaml. Rename it.");
  }
  if (Files.empty())
    refuse(Folder,
           "CONFIG_HAKC needs a policy, as a .yaml file in this folder.");
  sort(Files);
  for (StringRef File : Files)
    Reader(File).readInto(Result);
  completePolicy(Result);
}
