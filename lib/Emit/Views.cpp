#include "Emit/Views.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cu2cpp {
namespace {

std::string nameOf(const Decl &decl) {
  const auto *named = dyn_cast<NamedDecl>(&decl);
  return decl.getDeclKindName() + (named ? ' ' + named->getQualifiedNameAsString() : "");
}

/// Holds across the views for a declaration that stands at the same place in both.
std::string placeKey(const Decl &decl, const SourceLog &log) {
  const Span &span = log.spanOf(log.indexOf(decl.getLocation()).value_or(0));
  return log.identity(span.file) + ':' + std::to_string(span.begin) + ' ' + nameOf(decl);
}

/// Holds for one that stands in different arms of a conditional.
std::string signatureOf(const Decl &decl, const SourceLog & /*log*/) {
  const FunctionDecl *function = decl.getAsFunction();
  return nameOf(decl) + (function ? function->getType().getCanonicalType().getAsString() +
                                        (function->doesThisDeclarationHaveABody() ? "{}" : "")
                                  : "");
}

/// Pairs items off in order, by place and then by signature; both lists keep what is left over.
template <class Item, class DeclOf>
std::vector<std::pair<Item, Item>> pairOff(std::vector<Item> &host, const SourceLog &hostLog,
                                           std::vector<Item> &device, const SourceLog &deviceLog,
                                           DeclOf declOf) {
  std::vector<std::pair<Item, Item>> pairs;
  for (const auto keyOf : {&placeKey, &signatureOf}) {
    std::multimap<std::string, Item *> waiting;
    for (Item &one : host)
      waiting.emplace(keyOf(declOf(one), hostLog), &one);
    for (Item &one : device) {
      const std::string key = keyOf(declOf(one), deviceLog);
      if (const auto found = waiting.lower_bound(key);
          found != waiting.end() && found->first == key) {
        pairs.emplace_back(std::exchange(*found->second, nullptr), std::exchange(one, nullptr));
        waiting.erase(found);
      }
    }
    std::erase(host, nullptr);
    std::erase(device, nullptr);
  }
  return pairs;
}

/// Whether it is a class whose functions all run on the device.
bool servesOnlyDevice(const DeclContext &scope) {
  bool device = false;
  for (const Decl *member : scope.decls())
    if (const FunctionDecl *function = member->getAsFunction();
        function && !function->isImplicit()) {
      device = spaceOf(*function) == FunctionSpace::Device;
      if (!device)
        break;
    }
  return scope.isRecord() && device;
}

} // namespace

std::string fullName(const FunctionDecl &function) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.getNameForDiagnostic(stream, function.getASTContext().getPrintingPolicy(), true);
  return name + ' ' + function.getType().getCanonicalType().getAsString();
}

std::vector<StringRef> wordsOf(StringRef name) {
  const auto isLetter = [](char one) { return isAsciiIdentifierContinue(one); };
  std::vector<StringRef> words;
  for (; !(name = name.drop_until(isLetter)).empty(); name = name.drop_while(isLetter))
    words.push_back(name.take_while(isLetter));
  return words;
}

std::string placeOf(SourceLocation location, const SourceLog &log) {
  const std::optional<unsigned> token = log.indexOf(location);
  return token ? log.identity(log.spanOf(*token).file) + ':' +
                     std::to_string(log.spanOf(*token).begin)
               : "";
}

bool isLeftOutOfMerge(const FunctionDecl &hostOnly) {
  return spaceOf(hostOnly) == FunctionSpace::Device && !hostOnly.isReferenced();
}

ViewPair::ViewPair(View host, View device) : host_(host), device_(device) {
  if (&host.log == &device.log)
    return;
  const auto list = [](const View &view) {
    std::vector<const FunctionText *> result;
    result.reserve(view.inventory.functions.size());
    for (const auto &[start, function] : view.inventory.functions)
      result.push_back(&function);
    return result;
  };
  std::vector<const FunctionText *> onHost = list(host), onDevice = list(device);
  for (const auto &[first, second] :
       pairOff(onHost, host.log, onDevice, device.log,
               [](const FunctionText *one) -> const Decl & { return *one->written; }))
    functions_[second] = first;
  for (const Directive &one : host.log.directives)
    if (one.kind == Directive::Kind::Skipped)
      skippedOnHost_[host.log.identity(one.span.file)].push_back(&one);
  findUnstableMacros();
  matchDeclarations();
}

void ViewPair::findUnstableMacros() {
  const auto definitions = [](const SourceLog &log) {
    std::map<std::string, std::vector<StringRef>> result;
    for (const Directive &one : log.directives)
      if (one.kind == Directive::Kind::Definition)
        result[one.name].push_back(log.text(one.span));
    return result;
  };
  auto onHost = definitions(host_.log), onDevice = definitions(device_.log);
  unstableMacros_ = {"__CUDA_ARCH__"};
  for (const auto *side : {&onHost, &onDevice})
    for (const auto &[name, texts] : *side)
      if (!onHost.contains(name) || !onDevice.contains(name) || onHost[name] != onDevice[name])
        unstableMacros_.insert(name);
}

void ViewPair::matchDeclarations() {
  const auto match = [&](std::vector<const Decl *> onHost, std::vector<const Decl *> onDevice) {
    Matches matches;
    matches.pairs = pairOff(onHost, host_.log, onDevice, device_.log,
                            [](const Decl *one) -> const Decl & { return *one; });
    matches.hostOnly = std::move(onHost);
    matches.deviceOnly = std::move(onDevice);
    return matches;
  };
  declarations_ = match(host_.inventory.declarations, device_.inventory.declarations);
  locals_ = match(host_.inventory.lambdaContext, device_.inventory.lambdaContext);
  for (const auto &[onHost, onDevice] : declarations_.pairs) {
    const auto *variable = dyn_cast<VarDecl>(onDevice);
    const bool belongsToDevice = (variable && spaceOf(*variable) != VariableSpace::Host) ||
                                 servesOnlyDevice(*onDevice->getDeclContext());
    if (isa<VarDecl, TypedefNameDecl, FieldDecl, EnumDecl>(onDevice) && belongsToDevice &&
        host_.log.spellings(extentOf(*onHost, host_.log)) !=
            device_.log.spellings(extentOf(*onDevice, device_.log)))
      replaced_[onDevice] = onHost;
  }
}

const FunctionText *ViewPair::onHost(const FunctionText &function) const {
  if (&host_.log == &device_.log)
    return &function;
  const auto found = functions_.find(&function);
  return found == functions_.end() ? nullptr : found->second;
}

bool ViewPair::agree(const FunctionText &host, const FunctionText &device) const {
  const auto extent = [](const FunctionText &function, const SourceLog &log) {
    return TokenRange{log.indexOf(function.written->getLocation()).value_or(function.body.first),
                      function.body.last};
  };
  return host_.log.spellings(extent(host, host_.log)) ==
         device_.log.spellings(extent(device, device_.log));
}

const Directive *ViewPair::inactiveOnHost(const Span &deviceSpan) const {
  if (const auto file = skippedOnHost_.find(device_.log.identity(deviceSpan.file));
      file != skippedOnHost_.end())
    for (const Directive *one : file->second)
      if (one->span.begin <= deviceSpan.begin && deviceSpan.begin < one->span.end)
        return one;
  // The host may have skipped the #include of the whole file.
  const Directive *entry = device_.log.inclusions.lookup(deviceSpan.file);
  return entry ? inactiveOnHost(entry->span) : nullptr;
}

std::vector<const Decl *> ViewPair::additions() const {
  std::vector<const Decl *> result;
  std::optional<unsigned> coveredTo;
  for (const Decl *decl : declarations_.deviceOnly) {
    const TokenRange range = extentOf(*decl, device_.log);
    // The parse has checked an assertion, which need not hold among the host's declarations.
    if ((coveredTo && range.first <= *coveredTo) || isa<StaticAssertDecl>(decl))
      continue;
    coveredTo = range.last;
    result.push_back(decl);
  }
  return result;
}

const Decl *ViewPair::findLateOnHost() const {
  struct Places {
    const Decl *decl;
    unsigned onHost, onDevice;
  };
  std::map<std::string, Places, std::less<>> moved;
  for (const auto &[onHost, onDevice] : declarations_.pairs) {
    const auto *named = dyn_cast<NamedDecl>(onDevice);
    const std::optional<unsigned> first = host_.log.indexOf(onHost->getLocation()),
                                  second = device_.log.indexOf(onDevice->getLocation());
    // If the host has the same text and skipped it here, then it skipped the #include.
    if (named && !isa<NamespaceDecl>(named) && first && second &&
        inactiveOnHost(device_.log.spanOf(*second)) &&
        placeKey(*onHost, host_.log) == placeKey(*onDevice, device_.log))
      moved.try_emplace(named->getNameAsString(), Places{onDevice, *first, *second});
  }
  if (moved.empty())
    return nullptr;
  for (const auto &[start, function] : device_.inventory.functions)
    if (const FunctionText *hostText = onHost(function))
      for (unsigned i = function.body.first; i <= function.body.last; ++i)
        if (const auto found = moved.find(std::string_view(device_.log.tokens[i].spelling));
            found != moved.end() && found->second.onDevice < i &&
            hostText->body.last < found->second.onHost)
          return found->second.decl;
  return nullptr;
}

const Decl *ViewPair::findUnplaceable() const {
  for (const Decl *decl : additions())
    if (isa<FieldDecl>(decl) ||
        !inactiveOnHost(device_.log.spanOf(extentOf(*decl, device_.log).first)))
      return decl;
  return findLateOnHost();
}

void ViewPair::merge(Rewrite &hostEdits, const Rewrite &deviceEdits) const {
  if (&host_.log == &device_.log)
    return;
  const SourceLog &log = device_.log;
  for (const Directive &one : log.directives)
    if (const Directive *arm =
            one.kind == Directive::Kind::System ? inactiveOnHost(one.span) : nullptr)
      hostEdits.insertBefore(*arm, '\n' + log.text(one.span).str() + '\n');

  for (const Decl *decl : additions()) {
    const TokenRange range = extentOf(*decl, log);
    hostEdits.insertBefore(*inactiveOnHost(log.spanOf(range.first)),
                           lineDirective(*log.sources, log.tokens[range.first].location) +
                               deviceEdits.printResolved(range, unstableMacros_) + '\n');
  }
  for (const Decl *decl : declarations_.hostOnly)
    if (const FunctionDecl *function = decl->getAsFunction();
        function && isLeftOutOfMerge(*function))
      hostEdits.replace(extentOf(*decl, host_.log), "");
  // What the host's edits add at the semicolon stays.
  const auto inner = [](TokenRange range) { return TokenRange{range.first, range.last - 1}; };
  for (const auto &[onDevice, onHost] : replaced_)
    hostEdits.replace(inner(extentOf(*onHost, host_.log)),
                      deviceEdits.printResolved(inner(extentOf(*onDevice, log)), unstableMacros_));
}

} // namespace cu2cpp
