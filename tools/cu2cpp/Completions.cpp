// The scripts with which shells complete a command's options, and their values.
#include "Completions.h"

#include <algorithm>

namespace cu2cpp {
namespace {

/// The option's values, with spaces between them; empty if it takes any, or none.
std::string choicesOf(const ManualOption &option) {
  std::string choices = option.value;
  std::ranges::replace(choices, '|', ' ');
  return choices == option.value ? "" : choices;
}

std::string withBackslashes(const std::string &text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos)
      result += '\\';
    result += character;
  }
  return result;
}

} // namespace

std::string bashCompletion(const Manual &manual) {
  std::string names, cases;
  for (const ManualOption &option : manual.options)
    for (const std::string &name : option.names) {
      names += (names.empty() ? "" : " ") + name;
      if (!choicesOf(option).empty())
        cases += "  " + name + ") words='" + choicesOf(option) + "' ;;\n";
    }
  // Bash makes three words of --name=value. With no words to offer, it completes file names.
  return "_" + manual.command + R"(() {
  local word=$2 before=$3 words=
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  case $before in
)" + cases +
         "  *) [[ $word == -* ]] && words='" + names + R"sh(' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _)sh" +
         manual.command + ' ' + manual.command + '\n';
}

std::string zshCompletion(const Manual &manual) {
  std::string script = "#compdef " + manual.command + "\n_arguments";
  for (const ManualOption &option : manual.options)
    for (const std::string &name : option.names) {
      // After the name, + lets the value be joined to it, and = lets it follow that sign.
      std::string entry = '*' + name + (!option.needsValue() ? "" : name.size() == 2 ? "+" : "=");
      if (!option.summary.empty())
        entry += '[' + withBackslashes(option.summary, "[]\\") + ']';
      if (option.needsValue())
        entry += ":value:" + (choicesOf(option).empty() ? "_files" : '(' + choicesOf(option) + ')');
      script += " \\\n  \"" + withBackslashes(entry, "\"$`\\") + '"';
    }
  return script + " \\\n  '*:file:_files'\n";
}

std::string fishCompletion(const Manual &manual) {
  std::string script;
  for (const ManualOption &option : manual.options) {
    script += "complete -c " + manual.command;
    for (const std::string &name : option.names)
      script += name.starts_with("--") ? " -l " + name.substr(2)
                                       : (name.size() == 2 ? " -s " : " -o ") + name.substr(1);
    if (option.needsValue())
      script += choicesOf(option).empty() ? " -r" : " -x -a '" + choicesOf(option) + '\'';
    script += " -d '" + withBackslashes(option.summary, "'\\") + "'\n";
  }
  return script;
}

} // namespace cu2cpp
